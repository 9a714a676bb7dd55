; Inno Setup's recipe for an installer that needs no administrator.
[Setup]
AppName=EffectLab
AppVersion={#Version}
PrivilegesRequired=lowest
DefaultDirName={autopf}\EffectLab
DisableProgramGroupPage=yes
ChangesAssociations=yes
ArchitecturesAllowed=x64compatible
LicenseFile=..\..\LICENSE
SetupIconFile=..\..\build\effectlab.ico
UninstallDisplayIcon={app}\EffectLab.exe
OutputDir=..\..\dist
OutputBaseFilename=EffectLab-{#Version}-windows-setup
SolidCompression=yes

[Files]
Source: "..\..\dist\EffectLab\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\EffectLab"; Filename: "{app}\EffectLab.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.effectlab"; ValueType: string; ValueData: "EffectLab.Project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\EffectLab.Project"; ValueType: string; ValueData: "EffectLab project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\EffectLab.Project\DefaultIcon"; ValueType: string; ValueData: "{app}\EffectLab.exe,0"
Root: HKA; Subkey: "Software\Classes\EffectLab.Project\shell\open\command"; ValueType: string; ValueData: """{app}\EffectLab.exe"" ""%1"""
