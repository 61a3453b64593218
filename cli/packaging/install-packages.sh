#!/bin/sh
# Installs the Debian packages given as arguments, or lists them where it cannot.
set -eu

if ! command -v apt-get >/dev/null; then
    echo "This is not Debian. Install your system's equivalents of: $*"
    exit 0
fi

missing=
for package in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

if [ "$(id -u)" = 0 ]; then
    as_root="env"
elif command -v sudo >/dev/null; then
    as_root="sudo env"
else
    echo "Ask an administrator to run: apt-get install$missing" >&2
    exit 1
fi
$as_root apt-get update -qq
# shellcheck disable=SC2086 # The list is split into its words.
$as_root DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
