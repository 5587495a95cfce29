# Each C file has a stamp that depends on the headers it reads, so only changes are checked again.

.PHONY: lint lint-format lint-code lint-layers lint-manuals format

CLANG_FORMAT ?= clang-format
CLANG_TIDY ?= clang-tidy
C_FILES := $(sort $(shell find src include tests -name '*.[ch]'))
FORMATTED_FILES := $(C_FILES) $(wildcard tests/demo/*.cpp)
LINT_STAMPS := $(patsubst %.c,$(BUILD)/lint/%.ok,$(filter-out $(LEFT_OUT),$(filter %.c,$(C_FILES))))

lint: lint-format lint-layers lint-manuals lint-code

lint-format:
	@$(CLANG_FORMAT) --dry-run --Werror $(FORMATTED_FILES)

lint-layers:
	@$(PYTHON) tests/lint/layers.py

lint-manuals:
	$(if $(MANUALS),@mandoc -Tlint -Wwarning $(MANUALS))

lint-code: $(LINT_STAMPS)

$(BUILD)/lint/tests/%.ok: LOCAL_CPPFLAGS = $(TEST_CPPFLAGS)
$(BUILD)/lint/%.ok: %.c .clang-tidy $(BUILD)/flags $(OUTPUT)/features $(TERMINFO_HEADER)
	@mkdir -p $(@D)
	@echo "  LINT $<"
	@$(CC) $(ALL_CPPFLAGS) $(LOCAL_CPPFLAGS) $(FEATURES) $(ALL_CFLAGS) -g0 -Werror -MMD -MP \
		-MT $@ -MF $(@:.ok=.d) -S -o /dev/null $<
	@$(CLANG_TIDY) --quiet $< -- $(ALL_CPPFLAGS) $(LOCAL_CPPFLAGS) $(FEATURES) -std=c11 \
		-fno-caret-diagnostics
	@touch $@

format:
	$(CLANG_FORMAT) -i $(FORMATTED_FILES)

-include $(LINT_STAMPS:.ok=.d)
