#!/bin/sh
# install.sh [BUILD]: checks what `make install`, `make deb` and `make dist` give, outside the checkout. It
# changes nothing on the system. Needs groff, zsh and dpkg-dev.
set -eu
cd "$(dirname "$0")/.."
build=${1:-build}
nightly=$PWD/fixtures/nightly
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset PROFDB

fail() {
    echo "install.sh: $1" >&2
    exit 1
}

quiet_make() {
    make "$@" >"$scratch/log" 2>&1 || { cat "$scratch/log" >&2 && fail "make $* failed"; }
}

# expect TEXT COMMAND...: the command succeeds, and writes the text.
expect() {
    text=$1
    shift
    output=$("$@" 2>&1) || fail "$* failed: $output"
    case $output in *"$text"*) ;; *) fail "$* did not give '$text', but: $output" ;; esac
}

# Prints what bash would offer for the last word. The script's time limit is lifted, as a busy machine can reach it.
complete_in_bash() {
    bash -c 'timeout() { "${@:2}"; }
        . "$1"; COMP_LINE=$2 COMP_POINT=${#2}; _profdb profdb "${2##* }"; echo "${COMPREPLY[*]}"' bash \
        "$prefix/share/bash-completion/completions/profdb" "$1"
}

check_installation() (
    prefix=$1
    PATH=$prefix/bin:$PATH
    [ "$(command -v profdb)" = "$prefix/bin/profdb" ] || fail "there is no program in $prefix"
    cd "$(mktemp -d -p "$scratch")"
    expect --format complete_in_bash 'profdb top --fo'
    expect '' complete_in_bash 'profdb top --metric '
    [ ! -e profiles.db ] || fail "completing made a warehouse"
    expect '24 runs' profdb import "$nightly" --benchmark app
    expect main.frameChecksum profdb top latest
    expect 24 profdb sql 'SELECT count(*) FROM runs'
    expect main.dedupeIDs profdb diff 8..12 13..17 --limit 1
    expect 'cpu' complete_in_bash 'profdb top --metric c'
    expect app@night-24.pb.gz complete_in_bash 'profdb top app@night-2'
)

stage="$scratch/a stage"
quiet_make BUILD="$build" install DESTDIR="$stage" PREFIX=/opt/profdb
check_installation "$stage/opt/profdb"
zsh -n "$stage/opt/profdb/share/zsh/site-functions/_profdb"
complaints=$(groff -man -ww -z "$stage/opt/profdb/share/man/man1/profdb.1" 2>&1)
[ -z "$complaints" ] || fail "$complaints"
quiet_make BUILD="$build" uninstall DESTDIR="$stage" PREFIX=/opt/profdb
[ -z "$(find "$stage" ! -type d)" ] || fail "uninstall left: $(find "$stage" ! -type d)"
echo "install and uninstall work"

quiet_make BUILD="$build" deb dist
version=$("$build/profdb" --version | cut -d ' ' -f 2)
package=$build/profdb_${version}_$(dpkg --print-architecture).deb
expect 'libsqlite3-0 (>= ' dpkg-deb --field "$package" Depends
dpkg-deb --extract "$package" "$scratch/package"
check_installation "$scratch/package/usr"
echo "the package works"

tar -xzf "$build/profdb-$version.tar.gz" -C "$scratch"
quiet_make -C "$scratch/profdb-$version" BUILD=build CFLAGS=-O0 install PREFIX="$scratch/local"
rm -rf "$scratch/profdb-$version"
check_installation "$scratch/local"
echo "the tarball works"
