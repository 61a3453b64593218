# make install, make uninstall    honour PREFIX and DESTDIR
# make dist                       builds a source tarball
# make deb                        builds a Debian package; needs dpkg-dev
# make static                     builds one file that needs no library, $(BUILD)/static/profdb; needs dpkg-dev
# make docs                       rewrites docs/commands.md from the command table

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
DOCDIR ?= $(PREFIX)/share/doc/profdb
BASHDIR ?= $(PREFIX)/share/bash-completion/completions
ZSHDIR ?= $(PREFIX)/share/zsh/site-functions

DOCUMENTS = $(wildcard README.md) $(shell find docs -type f)
DIST := profdb-$(VERSION)
DIST_FILES = Makefile $(LAYERS) docs fixtures tests $(wildcard *.md .ci .clang-format .clang-tidy .gitattributes .gitignore)

.PHONY: install uninstall dist deb static docs demo

# It writes nothing under $(BUILD), which may belong to another user than the one who installs.
install: $(BUILD)/profdb
	install -D -m 755 $< '$(DESTDIR)$(BINDIR)/profdb'
	install -D -m 644 /dev/null '$(DESTDIR)$(MANDIR)/man1/profdb.1'
	$< help --manual man >'$(DESTDIR)$(MANDIR)/man1/profdb.1'
	install -D -m 644 cli/packaging/profdb.bash '$(DESTDIR)$(BASHDIR)/profdb'
	install -D -m 644 cli/packaging/profdb.zsh '$(DESTDIR)$(ZSHDIR)/_profdb'
	@for file in $(DOCUMENTS); do install -D -m 644 $$file '$(DESTDIR)$(DOCDIR)'/$$file || exit; done

uninstall:
	rm -f '$(DESTDIR)$(BINDIR)/profdb' '$(DESTDIR)$(MANDIR)/man1/profdb.1' '$(DESTDIR)$(BASHDIR)/profdb' \
		'$(DESTDIR)$(ZSHDIR)/_profdb'
	@for file in $(DOCUMENTS); do rm -f '$(DESTDIR)$(DOCDIR)'/$$file || exit; done
	@[ ! -d '$(DESTDIR)$(DOCDIR)' ] || find '$(DESTDIR)$(DOCDIR)' -type d -empty -delete

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/$(DIST).tar.gz --transform 's,^,$(DIST)/,S' --sort=name --owner=0 --group=0 --numeric-owner \
		--exclude=node_modules --exclude-backups $(DIST_FILES)

deb: $(BUILD)/profdb
	rm -rf $(BUILD)/deb
	@MAKEFLAGS= $(MAKE) --no-print-directory install BUILD=$(BUILD) DESTDIR=$(BUILD)/deb/debian/profdb PREFIX=/usr \
		ZSHDIR=/usr/share/zsh/vendor-completions
	sh cli/packaging/build-deb.sh $(BUILD)/deb $(VERSION)

# Debian has an archive of each library but civetweb, so that is compiled from Debian's source.
STATIC_LIBS := $(patsubst -lyajl,-lyajl_s,$(filter-out -lcivetweb,$(LIBS))) -ltinfo -lbsd -lmd

static: $(BUILD)/static/profdb

$(BUILD)/static/profdb: $(BUILD)/cli/main.o $(BUILD)/static/civetweb.o $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -static -s -o $@ $^ $(STATIC_LIBS)

$(BUILD)/static/civetweb.o: $(TOOLS)/civetweb/ready
	@mkdir -p $(@D)
	$(CC) -O2 -w -DNDEBUG -DNO_SSL -DNO_CGI -I$(<D)/include -c -o $@ $(<D)/src/civetweb.c

$(TOOLS)/civetweb/ready:
	sh cli/packaging/fetch-packages.sh $(@D) source civetweb && touch $@

docs: $(BUILD)/profdb
	$< help --manual markdown >docs/commands.md

demo: $(BUILD)/profdb
	@sh cli/packaging/demo.sh $(BUILD)
