; Gainwood.exe: starts the window without a console, from wherever its folder is.
!include common.nsh
!include FileFunc.nsh
SilentInstall silent
Icon "${ICON}"

Section
  ${GetParameters} $0
  ClearErrors
  Exec '"$EXEDIR\runtime\pythonw.exe" -I -m main $0'
  IfErrors 0 +2
    MessageBox MB_ICONSTOP "Gainwood cannot start, as its folder is not complete. If it is inside a zip file, extract all of that first."
SectionEnd
