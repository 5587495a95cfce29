# The targets are linked twice: with libFuzzer for `make fuzz`, and with cmocka for `make test`.

.PHONY: fuzz fuzzer

FUZZ_SECONDS ?= 300
FUZZ_CC ?= clang
SEEDS := $(BUILD)/seeds
WRAPPED := input_open_watched input_close input_peek input_start decoder_read \
	relay_start relay_next relay_stop

FUZZ_SOURCES := $(filter-out tests/fuzz/fuzzer.c,$(wildcard tests/fuzz/*.c))
FUZZ_OBJECTS := $(FUZZ_SOURCES:%.c=$(BUILD)/%.o)
FUZZ_MAIN := $(BUILD)/tests/fuzz/fuzzer.o
FUZZ_LDFLAGS := $(WRAPPED:%=-Wl,--wrap=%)
TEST_CPPFLAGS += -DSEEDS_FOLDER='"$(abspath $(SEEDS))"'

$(FUZZ_OBJECTS) $(FUZZ_MAIN): LOCAL_CPPFLAGS = $(TEST_CPPFLAGS)

$(SEEDS): $(wildcard tests/fuzz/*.py tests/support/*.py) $(shell find tests/fuzz/seeds)
	@rm -rf $@
	@PYTHONPATH=tests $(PYTHON) tests/fuzz/generate_seeds.py $@

$(OUTPUT)/tests/unit/test_fuzz_inputs: $(FUZZ_OBJECTS) | $(SEEDS)
$(OUTPUT)/tests/unit/test_fuzz_inputs: LIBS := $(LIBRARY) $(LIBS) $(FUZZ_LDFLAGS)

$(BUILD)/fuzzer: $(FUZZ_MAIN) $(FUZZ_OBJECTS) $(LIBRARY) | $(SEEDS)
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) -fsanitize=fuzzer $(FUZZ_LDFLAGS) -o $@ $^ $(LIBS)

fuzzer:
	@$(MAKE) $(BUILD)/fuzz/fuzzer BUILD=$(BUILD)/fuzz CC=$(FUZZ_CC) \
		CFLAGS='-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link' CPPFLAGS='$(CPPFLAGS) -DHEAP_CHUNK_WORDS=16'

fuzz: fuzzer
	tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

-include $(FUZZ_OBJECTS:.o=.d) $(FUZZ_MAIN:.o=.d)
