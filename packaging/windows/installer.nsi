; Installs for one user. FILES is the portable folder, and REMOVALS deletes each of its files.
!include common.nsh
SetCompressor /SOLID lzma
SetCompressorDictSize 64
!include LogicLib.nsh
!include MUI2.nsh
!include Win\COM.nsh
!include Win\Propkey.nsh

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Gainwood"
!define PROJECT "Software\Classes\Gainwood.Project"
InstallDir "$LOCALAPPDATA\Programs\Gainwood"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation
BrandingText "Gainwood ${VERSION}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${BANNER}"
!define MUI_WELCOMEPAGE_TEXT "Gainwood turns a spreadsheet into a decision tree that you can read.$\n$\nIt is installed for you alone, and needs no administrator."
!define MUI_FINISHPAGE_RUN "$INSTDIR\Gainwood.exe"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program's files cannot be opened for writing.
!macro WaitUntilClosed
  ${DoWhile} ${FileExists} "$INSTDIR\runtime\python3.dll"
    ClearErrors
    FileOpen $0 "$INSTDIR\runtime\python3.dll" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Gainwood is running. Save your work, close it, and click Retry." /SD IDCANCEL IDRETRY +2
      Abort
  ${Loop}
!macroend

!macro ChangePath action
  nsExec::Exec '"$INSTDIR\runtime\python.exe" -I -B -m user_path ${action} "$INSTDIR\bin"'
  Pop $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

!macro RefreshIcons
  System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)'
!macroend

; The taskbar pins the shortcut that has the window's id, which main.py sets.
Function NameShortcut
  !insertmacro ComHlpr_CreateInProcInstance ${CLSID_ShellLink} ${IID_IPersistFile} r0 ""
  ${If} $0 P<> 0
    ${IPersistFile::Load} $0 '("$SMPROGRAMS\Gainwood.lnk", 2)'
    ${IUnknown::QueryInterface} $0 '("${IID_IPropertyStore}", .r1)'
    ${If} $1 P<> 0
      System::Call '*${SYSSTRUCT_PROPERTYKEY}(${PKEY_AppUserModel_ID})p.r2'
      System::Call '*(&w9 "Gainwood")p.r3'
      System::Call '*${SYSSTRUCT_PROPVARIANT}(${VT_LPWSTR},, p r3)p.r4'
      ${IPropertyStore::SetValue} $1 '($2, $4)'
      ${IPropertyStore::Commit} $1 ""
      ${IPersistFile::Save} $0 '("$SMPROGRAMS\Gainwood.lnk", 1)'
      ${IUnknown::Release} $1 ""
    ${EndIf}
    ${IUnknown::Release} $0 ""
  ${EndIf}
FunctionEnd

Section
  !insertmacro WaitUntilClosed
  ; The former version knows its own files, some of which this one may not have.
  ${If} ${FileExists} "$INSTDIR\Uninstall.exe"
    DetailPrint "Removing the former version"
    ExecWait '"$INSTDIR\Uninstall.exe" /S _?=$INSTDIR'
  ${EndIf}

  SetOutPath "$INSTDIR"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  File /r "${FILES}/*"
  !insertmacro ChangePath add

  SetOutPath "$DOCUMENTS"  ; where the shortcut starts
  CreateShortcut "$SMPROGRAMS\Gainwood.lnk" "$INSTDIR\Gainwood.exe"
  Call NameShortcut

  WriteRegStr HKCU "Software\Classes\.gainwood" "" Gainwood.Project
  WriteRegStr HKCU "${PROJECT}" "" "Gainwood project"
  WriteRegStr HKCU "${PROJECT}\DefaultIcon" "" "$INSTDIR\Gainwood.exe,0"
  WriteRegStr HKCU "${PROJECT}\shell\open\command" "" '"$INSTDIR\Gainwood.exe" "%1"'
  !insertmacro RefreshIcons

  WriteRegStr HKCU "${ENTRY}" DisplayName Gainwood
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\Gainwood.exe"
  WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${ENTRY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed
  !insertmacro ChangePath remove
  Delete "$SMPROGRAMS\Gainwood.lnk"
  ReadRegStr $0 HKCU "Software\Classes\.gainwood" ""
  ${If} $0 == Gainwood.Project
    DeleteRegKey HKCU "Software\Classes\.gainwood"
  ${EndIf}
  DeleteRegKey HKCU "${PROJECT}"
  DeleteRegKey HKCU "${ENTRY}"
  !insertmacro RefreshIcons

  ; A folder goes only once it is empty, so whatever a user has saved there stays.
  !include /CHARSET=UTF8 "${REMOVALS}"
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
SectionEnd
