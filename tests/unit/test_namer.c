/* What the namer shares, keeps and forgets. The traced program is a copy of this one. */
#include "support/files.h"
#include "support/test.h"

#include "model/building/builder.h"
#include "symbols/elf_file.h"
#include "symbols/namer.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    CALLS = 6
};

static volatile uint64_t return_addresses[CALLS];

__attribute__((noinline)) static void note_caller(size_t call)
{
    return_addresses[call] = (uintptr_t)__builtin_return_address(0);
}

/* Evenly spaced calls may recur elsewhere in this program, and so fit two load addresses. */
__attribute__((noinline)) static void make_calls(void)
{
    note_caller(0);
    __asm__ volatile("nop");
    note_caller(1);
    note_caller(2);
    __asm__ volatile("nop; nop; nop");
    note_caller(3);
    note_caller(4);
    note_caller(5);
    __asm__ volatile(""); /* so that the last is no tail call */
}

static void copy_program(void)
{
    struct text_stream bytes;
    FILE *out = text_stream_open(&bytes);
    FILE *in = fopen("/proc/self/exe", "r");
    assert_non_null(in);
    char block[BUFSIZ];
    for (size_t size; (size = fread(block, 1, sizeof block, in)) > 0;)
        fwrite(block, 1, size, out);
    fclose(in);
    char *content = text_stream_close(&bytes);
    file_write("app", (struct span){ content, bytes.length });
    free(content);
}

static struct trace *trace_of_calls(size_t count, bool is_partial)
{
    struct error error;
    if (!elf_file_is_supported(&error))
        skip();
    make_calls();

    struct builder *builder = builder_new("trace", NULL);
    struct mapping app = { .path = builder_string(builder, span_of("./app")),
                           .addresses = ADDRESS_AFTER_CALL };
    mapping_id mapping = builder_add_mapping(builder, app, NULL, 0);
    struct frame frame = { .function =
                               builder_function(builder, (struct function){ .module = app.path }) };
    builder_add_metric(builder, "samples", UNIT_COUNT, METRIC_SUM);
    for (size_t i = 0; i < count; i++) {
        location_id location = builder_add_location(builder, return_addresses[i], &frame, 1);
        builder_map_location(builder, location, mapping);
        builder_site(builder,
                     (struct site){ builder_stack(builder, EMPTY_STACK, location), .type = NO_ID });
    }
    struct trace *trace = builder_finish(builder, &error);
    trace->recordings.items[0].is_partial = is_partial;
    return trace;
}

static void assert_last_name(struct namer *namer, struct trace *trace, struct progress *progress,
                             const char *expected)
{
    struct error error;
    struct trace *named = namer->name(namer, trace, &(struct symbol_places){ 0 }, progress, &error);
    struct frame_walk walk = trace_walk_frames(named, ARRAY_LAST(named->sites).stack);
    function_id function = frame_walk_next(&walk)->function;
    assert_string_equal(trace_text(named, named->functions.items[function].name), expected);
    assert_ptr_equal(named->stacks.items, trace->stacks.items);
    assert_ptr_equal(named->sites.items, trace->sites.items);
    trace_free(named);
    trace_free(trace);
}

static void files_stay_open_until_the_last_snapshot(void **state)
{
    (void)state;
    struct trace *first = trace_of_calls(2, true);
    struct namer *namer = namer_new();
    copy_program();
    assert_last_name(namer, first, NULL, "");
    assert_int_equal(unlink("app"), 0);
    assert_last_name(namer, trace_of_calls(CALLS - 1, true), NULL, "make_calls");
    assert_last_name(namer, trace_of_calls(CALLS, false), NULL, "make_calls");
    assert_last_name(namer, trace_of_calls(CALLS, false), NULL, "");
    namer_free(namer);
}

static void a_cancelled_naming_leaves_nothing_behind(void **state)
{
    (void)state;
    struct trace *trace = trace_of_calls(CALLS, true);
    struct namer *namer = namer_new();
    struct progress progress = { .cancelled = true };
    struct error error;
    copy_program();
    assert_null(namer->name(namer, trace, &(struct symbol_places){ 0 }, &progress, &error));
    progress.cancelled = false;
    assert_last_name(namer, trace, &progress, "make_calls");
    assert_int_equal(progress.done, CALLS);
    namer_free(namer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_stay_open_until_the_last_snapshot),
        cmocka_unit_test(a_cancelled_naming_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
