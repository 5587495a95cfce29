# Each C file has a stamp that depends on its object, so only changes are checked again. The
# compiler's warnings are those of making that object.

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
$(LINT_STAMPS): $(BUILD)/lint/%.ok: %.c $$(call objects,$$*.c) .clang-tidy
	@mkdir -p $(@D)
	@echo "  LINT $<"
	@! grep -s '' $(word 2,$^).messages
	@$(CLANG_TIDY) --quiet $< -- $(ALL_CPPFLAGS) $(LOCAL_CPPFLAGS) $(FEATURES) -std=c11 \
		-fno-caret-diagnostics
	@touch $@

format:
	$(CLANG_FORMAT) -i $(FORMATTED_FILES)
