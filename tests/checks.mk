# Included by the Makefile.
#
#   make test            test-unit, test-cli and test-terminal, or just those in TESTS; then a total
#   make test-sanitized  the same, built with AddressSanitizer and UndefinedBehaviorSanitizer
#   make test-minimal    the unit and smoke tests, built with only the four required libraries
#   make test-threads    the tests that run several threads, built with clang and ThreadSanitizer
#   make test-ssh        the terminal tests that need an SSH server, which `make test` can skip
#   make test-install    try the package, the tarball, a clone and the static binary
#   make coverage        the share of lines in src that `make test` runs; fails below 90%
#   make fuzz            fuzz each parser for FUZZ_SECONDS, or just those in FUZZ_TARGETS
#   make snapshots       write the screens in tests/snapshots anew; read them before committing
#   make conformance SAMPLES=FOLDER   compare with the known figures of a set of traces
#   make lint            format, static analysis, warnings, layers and manual pages
#   make format          lay out all C files
#   make bench           measure against heaptrack_print; fails if a goal is missed

.PHONY: test test-unit test-cli test-terminal test-sanitized snapshots conformance bench
.PHONY: test-ssh test-minimal test-threads test-install coverage

PYTHON ?= python3
WITH_PROGRAM = STACKDIVE=$(abspath $(PROGRAM))

UNIT_SOURCES := $(filter-out $(LEFT_OUT),$(sort $(wildcard tests/unit/test_*.c)))
SUPPORT_SOURCES := $(sort $(wildcard tests/unit/support/*.c))
TEST_OBJECTS := $(call objects,$(UNIT_SOURCES) $(SUPPORT_SOURCES))
UNIT_PROGRAMS := $(UNIT_SOURCES:%.c=$(OUTPUT)/%)
UNIT_TESTS := $(UNIT_SOURCES:tests/unit/%.c=%)
UNIT_RUNS := $(UNIT_TESTS:%=run-%)
TEST_CPPFLAGS = -Isrc -Itests/unit -DTESTS_FOLDER='"$(CURDIR)/tests"' \
	$(shell $(PKG_CONFIG) --cflags cmocka)

# Runs a module, and keeps its report for the total. The report is shown only if it fails.
LOGS := $(OUTPUT)/logs
define run_module
@mkdir -p $(LOGS)
@($(1)) >$(LOGS)/$* 2>&1 || { echo "The module ended with status $$?" >>$(LOGS)/$*; \
	cat $(LOGS)/$*; exit 1; }
endef

# The unit tests come last, because they are short and so keep every core busy to the end.
TESTS = $(PYTHON_RUNS:run-%=%) $(UNIT_TESTS)
test:
	@rm -rf $(LOGS)
	@$(MAKE) --keep-going $(TESTS:%=run-%); status=$$?; \
		$(PYTHON) tests/total.py $(TESTS:%=$(LOGS)/%) && exit $$status

# Other goals take turns with that second make, or both could write one object at the same time.
ifneq ($(filter test,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

$(TEST_OBJECTS): LOCAL_CPPFLAGS = $(TEST_CPPFLAGS)
$(TEST_OBJECTS): $(TERMINFO_HEADER)

.SECONDEXPANSION:
$(UNIT_PROGRAMS): $(OUTPUT)/%: $$(call objects,$$*.c $(SUPPORT_SOURCES)) $(LIBRARY)
	@mkdir -p $(@D)
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(shell $(PKG_CONFIG) --libs cmocka)

# `make run-test_NAME` runs one program.
.PHONY: $(UNIT_RUNS)
test-unit: $(UNIT_RUNS)
$(UNIT_RUNS): run-%: $(OUTPUT)/tests/unit/%
	$(call run_module,$<)
	@echo "  ok $*: $$(grep -c '^\[ *OK \]' $(LOGS)/$*) tests"

snapshots:
	@WRITE_SNAPSHOTS=1 $(MAKE) test-unit

# Each Python module is a goal, such as run-cli.test_output, so that `make -j` spreads them.
python_runs = $(patsubst tests/$(1)/%.py,run-$(1).%,$(sort $(wildcard tests/$(1)/test_*.py)))
PYTHON_RUNS := $(call python_runs,cli) $(call python_runs,terminal)
.PHONY: $(PYTHON_RUNS)
test-cli: $(call python_runs,cli)
test-terminal: $(call python_runs,terminal)
$(PYTHON_RUNS): run-%: $(PROGRAM)
	$(call run_module,cd tests && $(WITH_PROGRAM) $(PYTHON) -m unittest $*)
	@echo "  ok $*: $$(sed -n 's/^Ran //p; s/^OK //p' $(LOGS)/$* | xargs)"

# Names addresses with the symbols layer alone, as addr2line does.
LOOK_UP := $(OUTPUT)/tests/support/look_up
$(LOOK_UP): $(BUILD)/tests/support/look_up.o $(LIBRARY)
	@mkdir -p $(@D)
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)
run-cli.test_debug_files: $(LOOK_UP)

test-ssh: $(PROGRAM)
	$(WITH_PROGRAM) $(PYTHON) -m unittest discover -s tests/terminal -t tests -p test_ssh.py

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
test-sanitized:
	@$(MAKE) test BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g1 $(SANITIZERS)'

# What CI has time for under the sanitizers. The other modules of cli start thousands of processes,
# on readers and exports that test_fuzz_inputs runs too. The longest go first.
LONGEST_TESTS := test_fuzz_inputs test_random_keys
CORE_TESTS = $(LONGEST_TESTS) $(filter terminal.%,$(PYTHON_RUNS:run-%=%)) \
	$(addprefix cli.test_,debug_files keeper record_sampled series ticket usage) \
	$(filter-out $(LONGEST_TESTS),$(UNIT_TESTS))

# The second make expands this, since which unit tests there are depends on the libraries.
UNIT_AND_SMOKE := TESTS='cli.test_usage cli.test_recognition cli.test_hpctoolkit \
	terminal.test_main_job $$(UNIT_TESTS)'

# The shared objects are made first, or two makes could write one at the same time.
test-minimal: $(call shared_objects,$(SOURCES) $(UNIT_SOURCES) $(SUPPORT_SOURCES)) $$(FUZZ_OBJECTS)
	@$(MAKE) test $(UNIT_AND_SMOKE) VARIANT=minimal WITHOUT='libiberty yajl expat otf2 libdw'

# These decode, pack, replay and name on helper threads, load files side by side, or run the worker.
THREADED_RUNS := test_feed test_late_names \
	test_io test_heap_log test_time cli.test_merging cli.test_diff cli.test_time \
	terminal.test_loading terminal.test_main_job terminal.test_comparing terminal.test_picker

# The same build shows that a second compiler takes the code without a warning.
test-threads:
	@TSAN_OPTIONS=halt_on_error=1 $(MAKE) $(THREADED_RUNS:%=run-%) BUILD=$(BUILD)/threads \
		CC=clang CFLAGS='-O0 -g1 -Werror -fsanitize=thread'

COVERAGE := $(BUILD)/coverage
coverage:
	@mkdir -p $(COVERAGE) && find $(COVERAGE) -name '*.gcda' -delete
	@$(MAKE) test BUILD=$(COVERAGE) CC=gcc CFLAGS='-O0 -g --coverage -fprofile-update=atomic'
	@gcovr --root . --filter src/ --filter include/ $(COVERAGE)/src --print-summary \
		--fail-under-line 90 --output $(COVERAGE)/report.txt
	@echo "  Each file's lines are in $(COVERAGE)/report.txt"

test-install: static dist $(if $(shell command -v dpkg-shlibdeps),deb)
	$(WITH_PROGRAM) $(PYTHON) -m unittest discover -s tests/install -t tests

conformance: $(PROGRAM)
	$(if $(SAMPLES),,$(error Name the folder of traces: make conformance SAMPLES=FOLDER))
	$(WITH_PROGRAM) tests/conformance/run $(SAMPLES)

BENCH_TRACES ?= $(BUILD)/bench
ENLARGE := $(BUILD)/tests/bench/enlarge
$(ENLARGE): $(ENLARGE).o
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^

FOLLOW := $(BUILD)/tests/bench/follow
$(FOLLOW): $(FOLLOW).o $(LIBRARY)
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

# Each script runs even if an earlier one has missed a goal.
BENCHMARKS ?= bench scale screen_bytes polling tracks perf_script leak_log firefox_profile against_pprof \
	against_node against_jeprof attach_rounds follow live against_addr2line named_opening series massif
bench: $(PROGRAM) $(ENLARGE) $(FOLLOW) $(LOOK_UP)
	@tests/bench/record $(BENCH_TRACES)
	@status=0; for script in $(BENCHMARKS); do $(WITH_PROGRAM) ENLARGE=$(ENLARGE) FOLLOW=$(FOLLOW) \
		$(PYTHON) tests/bench/$$script.py $(BENCH_TRACES) || status=1; done; exit $$status

-include $(TEST_OBJECTS:.o=.d) $(ENLARGE).d $(FOLLOW).d $(BUILD)/tests/support/look_up.d
include tests/lint/lint.mk
include tests/fuzz/fuzz.mk
