# `make` builds build/stackdive. CC, CPPFLAGS, CFLAGS and LDFLAGS are honoured.
#
#   make deps       install the missing packages; combines with any goal, as in `make deps demo`
#   make demo       open a small recorded trace
#   make install    into PREFIX (/usr/local), below DESTDIR; `make uninstall` undoes it
#
# WITHOUT='libiberty yajl expat otf2 libdw' leaves optional libraries out.
# The goals that make a static binary, a package and a tarball are in .packaging/goals.mk;
# those that test, lint and measure are in tests/checks.mk.

VERSION := 0.1.0
BUILD ?= build
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
BASH_COMPLETION ?= $(PREFIX)/share/bash-completion/completions/stackdive
ZSH_COMPLETION ?= $(PREFIX)/share/zsh/site-functions/_stackdive
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g
MAKEFLAGS += --no-print-directory --no-builtin-rules

.PHONY: all deps demo install uninstall clean FORCE
.DELETE_ON_ERROR:

ifneq ($(filter deps,$(MAKECMDGOALS)),)

# Libraries are looked for while this file is read, which is before `deps` has installed them.
# So the other goals go to a second make, which reads it again.
OTHER_GOALS := $(filter-out deps,$(MAKECMDGOALS))
.PHONY: $(OTHER_GOALS)
deps:
	@.ci/deps $(OTHER_GOALS)
	$(if $(OTHER_GOALS),@$(MAKE) $(OTHER_GOALS))
$(OTHER_GOALS): deps
	@:

else

PACKAGES := ncursesw zlib libzstd libpcre2-8
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wwrite-strings -Wcast-qual -Wformat=2 -Wvla -Wundef

# A variant is a build with other optional libraries, or a static one. It has a folder of its own
# for the few objects that test a HAVE_ macro, and for what is linked; all others are shared.
VARIANT :=
OUTPUT := $(BUILD)$(VARIANT:%=/%)
STATIC := $(filter static,$(VARIANT))

# An optional library is used if a program that uses it can be made, unless it is named in WITHOUT.
can_use = $(shell echo 'int main(void) { return 0; }' | $(CC) $(CPPFLAGS) -include $(1) -x c - \
	$(if $(STATIC),$(LDFLAGS) -static $(2),-E) -o /dev/null >/dev/null 2>&1 && echo yes)
wants = $(if $(filter $(1),$(WITHOUT)),,$(call can_use,$(2),$(3)))
package_libs = $(shell $(PKG_CONFIG) $(STATIC:%=--static) --libs $(1) 2>/dev/null)

ifeq ($(call wants,libiberty,libiberty/demangle.h,-liberty),yes)
FEATURES += -DHAVE_LIBIBERTY
FEATURE_LIBS += -liberty
endif
YAJL_LIBS := $(if $(STATIC),-lyajl_s,-lyajl)
ifeq ($(call wants,yajl,yajl/yajl_parse.h,$(YAJL_LIBS)),yes)
FEATURES += -DHAVE_YAJL
FEATURE_LIBS += $(YAJL_LIBS)
else
LEFT_OUT += tests/unit/test_firefox.c tests/unit/test_v8.c
endif
ifeq ($(call wants,expat,expat.h,-lexpat),yes)
FEATURES += -DHAVE_EXPAT
FEATURE_LIBS += -lexpat
endif
# The callbacks of OTF2 differ before version 3. Its header is often outside the usual places.
OTF2 := 'otf2 >= 3'
OTF2_SOURCES := src/readers/otf2/library/% tests/unit/test_otf2.c
OTF2_FLAGS := $(shell $(PKG_CONFIG) --cflags $(OTF2) 2>/dev/null)
OTF2_LIBS := $(call package_libs,$(OTF2))
ifeq ($(and $(OTF2_LIBS),$(call wants,otf2,otf2/otf2.h $(OTF2_FLAGS),$(OTF2_LIBS))),yes)
FEATURES += -DHAVE_OTF2 $(OTF2_FLAGS)
FEATURE_LIBS += $(OTF2_LIBS)
else
LEFT_OUT += $(OTF2_SOURCES)
endif
# Not by pkg-config, which adds what only libdwfl needs: that part can reach the network.
LIBDW_LIBS := -ldw -lelf -lz
ifeq ($(call wants,libdw,elfutils/libdw.h,$(LIBDW_LIBS)),yes)
FEATURES += -DHAVE_LIBDW
FEATURE_LIBS += $(LIBDW_LIBS)
else
LEFT_OUT += src/symbols/dwarf/library/% src/symbols/elf/library/%
endif

PACKAGE_FLAGS := $(filter-out -D_XOPEN_SOURCE%,$(shell $(PKG_CONFIG) --cflags $(PACKAGES) 2>/dev/null))
ALL_CPPFLAGS := -Iinclude -I$(BUILD)/generated -D_GNU_SOURCE -DVERSION=\"$(VERSION)\" \
	$(PACKAGE_FLAGS) $(CPPFLAGS)
ALL_CFLAGS := -std=c11 -pthread $(WARNINGS) $(CFLAGS)
ALL_LDFLAGS := $(if $(STATIC),-static -s) $(LDFLAGS)
LIBS = $(FEATURE_LIBS) $(call package_libs,$(PACKAGES)) -lm

# Only these files are told of the optional libraries, so no header may test a HAVE_ macro.
FEATURE_SOURCES := $(OTF2_SOURCES) $(shell find src tests -name '*.c' -exec grep -l HAVE_ {} +)
shared_objects = $(patsubst %.c,$(BUILD)/%.o,$(filter-out $(FEATURE_SOURCES),$(1)))
feature_objects = $(patsubst %.c,$(OUTPUT)/%.feature.o,$(filter $(FEATURE_SOURCES),$(1)))
objects = $(call shared_objects,$(1)) $(call feature_objects,$(1))

SOURCES := $(filter-out $(LEFT_OUT),$(sort $(shell find src -name '*.c')))
MAIN := $(call objects,src/cli/main.c)
OBJECTS := $(filter-out $(MAIN),$(call objects,$(SOURCES)))
LIBRARY := $(OUTPUT)/libstackdive.a
PROGRAM := $(OUTPUT)/stackdive
TERMINFO_HEADER := $(BUILD)/generated/terminfo.h
MANUALS := $(wildcard man/*.[157])

all: $(PROGRAM)

$(PROGRAM): $(MAIN) $(LIBRARY)
	@echo "  LD $@"
	@$(CC) $(ALL_CFLAGS) $(ALL_LDFLAGS) -o $@ $^ $(LIBS)

$(LIBRARY): $(OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

# The compiler's messages are also kept beside the object, for `make lint`.
define compile
@mkdir -p $(@D)
@echo "  CC $<"
@$(CC) $(ALL_CPPFLAGS) $(LOCAL_CPPFLAGS) $(1) $(ALL_CFLAGS) -MMD -MP -c -o $@ $< \
	2>$@.messages; status=$$?; cat $@.messages >&2; exit $$status
endef

$(BUILD)/%.o: %.c $(BUILD)/flags
	$(call compile)

$(OUTPUT)/%.feature.o: %.c $(BUILD)/flags $(OUTPUT)/features
	$(call compile,$(FEATURES))

# These files are touched only when their text changes, which then rebuilds what depends on them.
remember = mkdir -p $(@D) && echo '$(1)' | cmp -s - $@ || echo '$(1)' >$@

$(BUILD)/flags: FORCE
	@$(PKG_CONFIG) --print-errors --short-errors --exists $(PACKAGES) || \
		{ echo 'A library is missing: run `make deps`.' >&2; exit 1; }
	@$(call remember,$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) $(LDFLAGS))

$(OUTPUT)/features: FORCE
	@$(call remember,$(FEATURES))

# The description used for an unknown TERM. This entry has colours, an alternate screen and the
# editing keys, but none of xterm's later additions, which its imitators get wrong.
FALLBACK_TERM := xterm-xfree86
$(TERMINFO_HEADER): Makefile
	@mkdir -p $(@D)
	@entry=$$(infocmp -0 -Q2 -q $(FALLBACK_TERM)) && \
		printf '#define FALLBACK_%s "%s"\n' TERM $(FALLBACK_TERM) TERMINFO "$$entry" >$@
$(filter $(BUILD)/src/ui/%,$(OBJECTS)): $(TERMINFO_HEADER)

demo: $(PROGRAM)
	$(PROGRAM) --suppressions tests/demo/demo.rules tests/demo/demo.zst

installed_manual = "$(DESTDIR)$(MANDIR)/man$(subst .,,$(suffix $(1)))/$(notdir $(1))"

COMPLETIONS := $(BUILD)/completion.bash $(BUILD)/completion.zsh
$(COMPLETIONS): $(BUILD)/completion.%: $(PROGRAM)
	@$(PROGRAM) completions $* >$@

install: $(PROGRAM) $(COMPLETIONS)
	install -D -m 755 $(PROGRAM) "$(DESTDIR)$(BINDIR)/stackdive"
	$(foreach page,$(MANUALS),install -D -m 644 $(page) $(call installed_manual,$(page)) &&) true
	install -D -m 644 $(BUILD)/completion.bash "$(DESTDIR)$(BASH_COMPLETION)"
	install -D -m 644 $(BUILD)/completion.zsh "$(DESTDIR)$(ZSH_COMPLETION)"

uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/stackdive" $(foreach page,$(MANUALS),$(call installed_manual,$(page)))
	rm -f "$(DESTDIR)$(BASH_COMPLETION)" "$(DESTDIR)$(ZSH_COMPLETION)"

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d) $(MAIN:.o=.d)
include .packaging/goals.mk
include tests/checks.mk

endif
