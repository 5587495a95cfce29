# `make` builds build/stackdive. CC, CPPFLAGS, CFLAGS and LDFLAGS are honoured.
#
#   make deps       install the missing packages; combines with any goal, as in `make deps demo`
#   make demo       open a small recorded trace
#   make install    into PREFIX (/usr/local), below DESTDIR; `make uninstall` undoes it
#
# The goals that test, lint and measure are listed in tests/checks.mk.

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

# An optional library is used if its header is found, unless it is named in WITHOUT.
has_header = $(shell $(CC) $(CPPFLAGS) -E -include $(1) -x c /dev/null >/dev/null 2>&1 && echo yes)
wants = $(if $(filter $(1),$(WITHOUT)),,$(call has_header,$(2)))
ifeq ($(call wants,libiberty,libiberty/demangle.h),yes)
FEATURES += -DHAVE_LIBIBERTY
FEATURE_LIBS += -liberty
endif
ifeq ($(call wants,yajl,yajl/yajl_parse.h),yes)
FEATURES += -DHAVE_YAJL
FEATURE_LIBS += -lyajl
endif
ifeq ($(call wants,expat,expat.h),yes)
FEATURES += -DHAVE_EXPAT
FEATURE_LIBS += -lexpat
endif
# The callbacks of OTF2 differ before version 3. Its header is often outside the usual places.
ifeq ($(filter otf2,$(WITHOUT))$(shell $(PKG_CONFIG) --exists 'otf2 >= 3' 2>/dev/null && echo yes),yes)
FEATURES += -DHAVE_OTF2
PACKAGES += otf2
else
LEFT_OUT := src/readers/otf2/library/% tests/unit/test_otf2.c
endif

PACKAGE_FLAGS := $(filter-out -D_XOPEN_SOURCE%,$(shell $(PKG_CONFIG) --cflags $(PACKAGES) 2>/dev/null))
ALL_CPPFLAGS := -Iinclude -I$(BUILD)/generated -D_GNU_SOURCE -DVERSION=\"$(VERSION)\" \
	$(FEATURES) $(PACKAGE_FLAGS) $(CPPFLAGS)
ALL_CFLAGS := -std=c11 -pthread $(WARNINGS) $(CFLAGS)
LIBS = $(FEATURE_LIBS) $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -lm

SOURCES := $(filter-out $(LEFT_OUT),$(sort $(shell find src -name '*.c')))
MAIN := $(BUILD)/src/cli/main.o
OBJECTS := $(filter-out $(MAIN),$(SOURCES:%.c=$(BUILD)/%.o))
LIBRARY := $(BUILD)/libstackdive.a
PROGRAM := $(BUILD)/stackdive
TERMINFO_HEADER := $(BUILD)/generated/terminfo.h
MANUALS := $(wildcard man/*.[157])

all: $(PROGRAM)

$(PROGRAM): $(MAIN) $(LIBRARY)
	@echo "  LD $@"
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(LIBRARY): $(OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) $(ALL_CPPFLAGS) $(LOCAL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

# Touched only when the flags change, which then rebuilds everything.
$(BUILD)/flags: FORCE
	@$(PKG_CONFIG) --print-errors --short-errors --exists $(PACKAGES) || \
		{ echo 'A library is missing: run `make deps`.' >&2; exit 1; }
	@mkdir -p $(@D)
	@echo '$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) $(LDFLAGS)' >$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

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
include tests/checks.mk

endif
