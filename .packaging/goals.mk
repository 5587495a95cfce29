# Included by the Makefile.
#
#   make static   build/stackdive-static: one file that needs nothing on the machine that runs it
#   make deb      build/stackdive_VERSION_ARCHITECTURE.deb, for systems like the one that builds it
#   make dist     build/stackdive-VERSION.tar.gz: the sources of the last commit

.PHONY: static deb dist

# The shared objects are made first, or two makes could write one at the same time.
static: $(call shared_objects,$(SOURCES))
	@$(MAKE) all VARIANT=static
	@ln -f $(BUILD)/static/stackdive $(BUILD)/stackdive-static
	@$(BUILD)/stackdive-static --version | sed -n 's/^without \([^;]*\).*/  no static \1/p'

DEB_FOLDER := $(BUILD)/deb
# Debian's zsh looks for a package's functions in vendor-completions, not site-functions.
deb: $(PROGRAM)
	@rm -rf $(DEB_FOLDER)
	@umask 022 && $(MAKE) -s install DESTDIR=$(DEB_FOLDER)/debian/stackdive PREFIX=/usr \
		ZSH_COMPLETION=/usr/share/zsh/vendor-completions/_stackdive
	@.packaging/deb $(VERSION) $(DEB_FOLDER) $(BUILD)

RELEASE := stackdive-$(VERSION)
dist:
	@test -e .git || { echo 'A tarball is made from a git checkout; this is none.' >&2; exit 1; }
	@git diff --quiet HEAD || echo 'Changes that are not committed are left out.' >&2
	@mkdir -p $(BUILD)
	git archive --prefix=$(RELEASE)/ -o $(BUILD)/$(RELEASE).tar.gz HEAD
