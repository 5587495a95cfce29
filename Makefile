# `make` builds build/stackdive. CC, CPPFLAGS, CFLAGS and LDFLAGS are honoured.

VERSION := 0.1.0
BUILD ?= build
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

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

PACKAGE_FLAGS := $(filter-out -D_XOPEN_SOURCE%,$(shell $(PKG_CONFIG) --cflags $(PACKAGES) 2>/dev/null))
ALL_CPPFLAGS := -Iinclude -D_GNU_SOURCE -DVERSION=\"$(VERSION)\" $(FEATURES) $(PACKAGE_FLAGS) $(CPPFLAGS)
ALL_CFLAGS := -std=c11 -pthread $(WARNINGS) $(CFLAGS)
LIBS = $(FEATURE_LIBS) $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -lm

SOURCES := $(sort $(shell find src -name '*.c'))
MAIN := $(BUILD)/src/cli/main.o
OBJECTS := $(filter-out $(MAIN),$(SOURCES:%.c=$(BUILD)/%.o))
LIBRARY := $(BUILD)/libstackdive.a
PROGRAM := $(BUILD)/stackdive

.PHONY: all clean FORCE
all: $(PROGRAM)

$(PROGRAM): $(MAIN) $(LIBRARY)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(LIBRARY): $(OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

# Touched only when the flags change, which then rebuilds everything.
$(BUILD)/flags: FORCE
	@mkdir -p $(@D)
	@echo '$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) $(LDFLAGS)' >$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d) $(MAIN:.o=.d)
