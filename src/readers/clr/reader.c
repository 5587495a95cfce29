/* The log of CLR Profiler, for .NET Framework: a record a line, its kind in the first character. */
#include "../words.h"
#include "clr.h"

#include <limits.h>

/* Other kinds, such as comments and unloaded assemblies, bear on no figure. */
static clr_record_reader *const record_readers[UCHAR_MAX + 1] = {
    ['t'] = clr_read_type,           ['f'] = clr_read_function,   ['m'] = clr_read_module,
    ['n'] = clr_read_stack,          ['s'] = clr_read_old_stack,  ['!'] = clr_read_allocation,
    ['a'] = clr_read_old_allocation, ['c'] = clr_read_call,       ['i'] = clr_read_clock,
    ['y'] = clr_read_assembly,       ['h'] = clr_read_new_handle, ['j'] = clr_read_destroyed_handle,
    ['l'] = clr_read_finalization,   ['b'] = clr_read_collection, ['g'] = clr_read_old_collection,
    ['u'] = clr_read_move,           ['v'] = clr_read_survivors,  ['e'] = clr_read_root,
    ['r'] = clr_read_old_roots,      ['o'] = clr_read_object,
};

/* Every log starts by defining function 0. */
static enum certainty recognise_clr(struct span start)
{
    if (!starts_as_text(start))
        return CERTAINTY_NONE;

    struct clr_fields fields;
    char kind = 0;
    for (struct span line; kind == 0 && span_next_line(&start, &line);)
        kind = clr_open_record(line, &fields);
    return certain_if(kind == 'f' && clr_take_number(&fields) == 0 &&
                          span_equals(take_first_word(&fields.text), "NATIVE"),
                      CERTAINTY_SIGNATURE);
}

static void free_clr(struct clr *clr)
{
    id_map_free(&clr->names.types);
    id_map_free(&clr->names.modules);
    id_map_free(&clr->names.function_rows);
    ARRAY_FREE(clr->names.functions);

    id_map_free(&clr->stacks.rows);
    ARRAY_FREE(clr->stacks.records);
    ARRAY_FREE(clr->stacks.old_numbers);
    ARRAY_FREE(clr->stacks.ancestry);

    id_map_free(&clr->threads.rows);
    ARRAY_EACH (thread, clr->threads.all)
        ARRAY_FREE(thread->assemblies);
    ARRAY_FREE(clr->threads.all);
    ARRAY_FREE(clr->threads.compilations);
    id_map_free(&clr->open_handles);

    live_set_free(&clr->heap.live);
    ARRAY_FREE(clr->heap.survivors);
    ARRAY_FREE(clr->dump.roots);
    ARRAY_FREE(clr->dump.next_roots);
    ARRAY_FREE(clr->dump.objects);
    ARRAY_FREE(clr->dump.references);
    journal_free(&clr->journal);
}

static void read_records(struct clr *clr, struct input *input)
{
    struct damage damage = { 0 };
    for (struct span line; input_next_line(input, &line) && !input->has_partial_line;) {
        struct clr_fields fields;
        char kind = clr_open_record(span_skip_byte_order_mark(line), &fields);
        if (kind == 0)
            continue;

        clr_record_reader *read = record_readers[(unsigned char)kind];
        const char *fault = read ? read(clr, &fields) : NULL;
        if (fault)
            damage_note(&damage, input->line, fault);
        clr->previous_kind = kind;
    }
    damage_report(&damage, clr->builder);
}

static bool read_clr(struct input *input, struct builder *builder, struct error *error)
{
    struct clr clr = { .builder = builder };
    read_records(&clr, input);
    if (!progress_is_cancelled(builder_progress(builder))) {
        clr_finish_names(&clr);
        clr_finish_events(&clr);
        clr_finish_heap(&clr);
        clr_finish_dump(&clr);
    }
    free_clr(&clr);

    builder_prefer_metric(builder, trace_find_metric(builder_trace(builder), "allocated"));
    if (!progress_check(builder_progress(builder), error))
        return false;
    if (builder_trace(builder)->metrics.count == 0)
        return error_set(error, "this CLR Profiler log has no allocations, calls or heap dump; "
                                "record it again with Allocations or Calls ticked");
    return true;
}

const struct reader clr_reader = {
    .name = "clrprofiler",
    .recognise = recognise_clr,
    .read = read_clr,
};
