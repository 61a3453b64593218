#!/bin/sh
# The static program, in a root with no other file of the system, answers as the usual one does:
# empty_root.sh STATIC_PROGRAM PROGRAM. It needs root, or leave to make a user namespace.
set -eu
root=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$root"' EXIT
cp "$1" "$root/profdb"
cp -R fixtures "$root"
mkdir -p "$root/tmp" "$root/work"

[ "$(id -u)" = 0 ] && as_root= || as_root='unshare --map-root-user'
cat >"$root/work/enter" <<END
#!/bin/sh
exec $as_root env -i $(PATH=$PATH:/usr/sbin command -v chroot) "$root" /profdb "\$@"
END
chmod +x "$root/work/enter"
# The warehouses have the same path inside and outside.
mkdir -p "$root$root"
ln -s /work "$root$root/work"
TMPDIR=$root/work sh tests/systems/same_answers.sh "$2" "$root/work/enter"

"$root/work/enter" import fixtures/folded/small.folded
"$root/work/enter" push /remote
"$root/work/enter" pull /remote --db pulled.db
mkfifo "$root/said"
"$root/work/enter" serve --port 0 --db pulled.db >"$root/said" 2>&1 &
server=$!
address=$(grep -m 1 -o 'http://[0-9.:]*' "$root/said")
curl --silent --show-error --fail --noproxy '*' "$address/runs" | grep -q small.folded
