#!/bin/sh
# build-deb.sh DIRECTORY VERSION: packs what is installed under DIRECTORY/debian/profdb, into DIRECTORY's parent.
# The maintainer is $DEBFULLNAME <$DEBEMAIL>, as for Debian's own tools.
set -eu
umask 022
cd "$1"
root=debian/profdb

if ! command -v dpkg-shlibdeps >/dev/null; then
    echo "dpkg-shlibdeps is missing: install the package dpkg-dev" >&2
    exit 1
fi

strip --remove-section=.comment --remove-section=.note $root/usr/bin/profdb
gzip -9n $root/usr/share/man/man1/profdb.1
mkdir $root/DEBIAN
# dpkg-shlibdeps insists on this file, though it needs nothing from it.
touch debian/control
# The symbols that are linked say nothing of the SQL that is used.
echo "libsqlite3 0 libsqlite3-0 (>= 3.40)" >debian/shlibs.local
depends=$(dpkg-shlibdeps -O $root/usr/bin/profdb)

cat >$root/DEBIAN/control <<END
Package: profdb
Version: $2
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-$(id -un)} <${DEBEMAIL:-$(id -un)@localhost}>
Installed-Size: $(du -sk $root/usr | cut -f1)
Depends: ${depends#shlibs:Depends=}
Suggests: graphviz, linux-perf
Section: devel
Priority: optional
Description: warehouse for profiles
 profdb imports profiles from many profilers into one SQLite file. It answers
 questions about them, in reports or in SQL, compares runs, and finds the
 regressions in a nightly series.
END
(cd $root && find usr -type f -exec md5sum {} + | sort -k2 >DEBIAN/md5sums)
chmod 755 $root
dpkg-deb --root-owner-group --build $root ..
