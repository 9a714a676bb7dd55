#!/bin/sh
# Adds EffectLab to this user's menu, with its icon and the .effectlab file type, or removes it.
set -eu
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
share=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$share/applications/effectlab.desktop
type=$share/mime/packages/effectlab.xml
icon=$share/icons/hicolor/scalable/apps/effectlab.svg

case ${1:-add} in
add)
  mkdir -p "${entry%/*}" "${type%/*}" "${icon%/*}"
  cat "$here/effectlab.svg" >"$icon"
  # A desktop entry unescapes its value once, and then the quoted argument once more.
  program=$(printf '%s' "$here/effectlab" | sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
  cat >"$entry" <<END
[Desktop Entry]
Type=Application
Name=EffectLab
Comment=Effect sizes, ANOVA, power and model comparison
Exec="$program" %f
Icon=effectlab
Categories=Science;Math;
MimeType=application/x-effectlab;
StartupWMClass=EffectLab
END
  cat >"$type" <<END
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-effectlab">
    <comment>EffectLab project</comment>
    <icon name="effectlab"/>
    <glob pattern="*.effectlab"/>
  </mime-type>
</mime-info>
END
  echo "EffectLab is in your menu. To take it out again: menu-entry.sh remove"
  ;;
remove)
  rm -f "$entry" "$type" "$icon"
  echo "EffectLab is no longer in your menu."
  ;;
*)
  echo "Usage: menu-entry.sh [add|remove]" >&2
  exit 2
  ;;
esac
# Desktops without these tools find the files by themselves.
update-mime-database "$share/mime" 2>/dev/null || true
update-desktop-database "$share/applications" 2>/dev/null || true
