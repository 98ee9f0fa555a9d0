#!/bin/sh
# Add Triage to the current user's menu and "Open with" list, or take it out again.
# This runs from share/triage/ of an installed Triage, where the icon lies beside it.
set -eu

here=$(dirname "$0")
data=${XDG_DATA_HOME:-$HOME/.local/share}
id=org.triage.Triage
entry=$data/applications/$id.desktop
icon=$data/icons/hicolor/scalable/apps/$id.svg
metainfo=$data/metainfo/$id.metainfo.xml

if [ $# = 2 ] && [ "$1" = install ] && [ -f "$2" ] && [ -x "$2" ]; then
    install -D -m 644 "$here/triage.svg" "$icon"
    install -D -m 644 "$here/$id.metainfo.xml" "$metainfo"
    # A desktop entry is unescaped twice: as a string, then as a command line.
    program=$(realpath -s "$2" | sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    mkdir -p "$data/applications"
    { grep -v '^Exec=' "$here/$id.desktop"; printf 'Exec="%s" %%F\n' "$program"; } > "$entry"
elif [ "$*" = remove ]; then
    rm -f "$entry" "$icon" "$metainfo"
else
    echo "usage: sh $0 install PATH/TO/triage-window | remove" >&2
    exit 2
fi
update-desktop-database "$data/applications"
