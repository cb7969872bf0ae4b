Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
Name Gainwood
OutFile "${OUTPUT}"

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName Gainwood
VIAddVersionKey FileDescription Gainwood
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright ""
