; ClusterLab for one user of Windows. packaging/build-installer gives STAGE, OUT and VERSION.
Target amd64-unicode
!include MUI2.nsh

Name "ClusterLab"
OutFile "${OUT}"
RequestExecutionLevel user
InstallDir "$LOCALAPPDATA\Programs\ClusterLab"

!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\ClusterLab"
; The program has a folder of its own, so that removing it cannot touch a project beside it.
!define PROGRAM "$INSTDIR\ClusterLab program"
!define MUI_ICON "${STAGE}/icon.ico"
!define MUI_UNICON "${STAGE}/icon.ico"
!define MUI_FINISHPAGE_RUN "${PROGRAM}\pythonw.exe"
!define MUI_FINISHPAGE_RUN_PARAMETERS "-I -m clusterlab"

!insertmacro MUI_PAGE_LICENSE "${STAGE}/Licences.txt"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro RemoveProgram
    ; A running program's file cannot be deleted. Half of a program would be worse than the old one.
    ClearErrors
    Delete "${PROGRAM}\python3*.dll"
    IfErrors 0 +3
        MessageBox MB_OK|MB_ICONSTOP "ClusterLab is running. Close it, and try again." /SD IDOK
        Abort
    RMDir /r "${PROGRAM}"
!macroend

Section
    !insertmacro RemoveProgram
    SetOutPath "${PROGRAM}"
    File /r "${STAGE}/python/*"
    File "${STAGE}/icon.ico"
    SetOutPath "$INSTDIR"
    File "${STAGE}/Licences.txt" "${STAGE}/clusterlab.cmd"
    WriteUninstaller "$INSTDIR\Uninstall.exe"

    SetOutPath "$DOCUMENTS"
    CreateShortcut "$SMPROGRAMS\ClusterLab.lnk" "${PROGRAM}\pythonw.exe" "-I -m clusterlab" "${PROGRAM}\icon.ico"
    WriteRegStr HKCU "${LISTED}" DisplayName "ClusterLab"
    WriteRegStr HKCU "${LISTED}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${LISTED}" DisplayIcon "${PROGRAM}\icon.ico"
    WriteRegStr HKCU "${LISTED}" UninstallString '"$INSTDIR\Uninstall.exe"'
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    Delete "$INSTDIR\Licences.txt"
    Delete "$INSTDIR\clusterlab.cmd"
    Delete "$INSTDIR\Uninstall.exe"
    RMDir "$INSTDIR" ; only if it is empty
    Delete "$SMPROGRAMS\ClusterLab.lnk"
    DeleteRegKey HKCU "${LISTED}"
SectionEnd
