#!/bin/sh
# Unpacks packages of this machine's Debian release into a directory. It installs nothing, and needs no root.
#   fetch-packages.sh DIRECTORY ARCHITECTURE PACKAGE...    with all that they depend on, as a root to compile against
#   fetch-packages.sh DIRECTORY source PACKAGE             its source, with Debian's patches
set -eu
directory=$1 architecture=$2
shift 2
state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
mkdir -p "$state/lists/partial" "$state/archives/partial" "$state/sources"
: >"$state/status"

own_apt() {
    apt-get -qq -o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state" \
        -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$state/sources" -o APT::Sandbox::User="$(id -un)" \
        -o Debug::NoLocking=1 -o Acquire::Languages=none "$@"
}

if [ "$architecture" = source ]; then kind=deb-src; else kind=deb; fi
for list in /etc/apt/sources.list /etc/apt/sources.list.d/debian.sources /etc/apt/sources.list.d/ubuntu.sources; do
    [ ! -f "$list" ] || sed "s/^deb /$kind /; s/^Types:.*/Types: $kind/" "$list" >"$state/sources/${list##*/}"
done

rm -rf "$directory"
mkdir -p "$(dirname "$directory")"
if [ "$architecture" = source ]; then
    own_apt update
    (cd "$state" && own_apt source --download-only "$1")
    dpkg-source -q --no-copy -x "$state"/*.dsc "$directory"
    exit
fi

own_apt -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" update
own_apt -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" install --download-only \
    --no-install-recommends "$@"
for package in "$state"/archives/*.deb; do
    dpkg-deb -x "$package" "$directory"
done
# An absolute link would lead out of the directory.
find "$directory" -lname '/*' | while read -r link; do
    ln -sfnr "$directory$(readlink "$link")" "$link"
done
