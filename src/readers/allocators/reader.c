/* The sections of a dump: jeprof's names, if any, the heading, the rows and the memory map. */
#include "dump.h"
#include "file_names.h"

#include <inttypes.h>

enum {
    TITLE_LINE_LIMIT = 32, /* lines of other text that may stand above a dump */
};

#define SYMBOLS_MARK "--- symbol"

static struct span tidy(struct span line)
{
    return span_trim(span_skip_byte_order_mark(line));
}

static const struct reader *reader_of_kind(enum dump_kind kind)
{
    if (kind == DUMP_JEMALLOC)
        return &jemalloc_reader;
    return kind == DUMP_GO ? &go_heap_reader : &tcmalloc_reader;
}

/* Names may fill the whole start. They are then taken for jeprof's, until the heading comes. */
static enum certainty recognise(struct span start, const struct reader *reader)
{
    if (!starts_as_text(start))
        return CERTAINTY_NONE;

    size_t titles = 0;
    bool has_symbols = false;
    const struct reader *found = NULL;
    for (struct span line; titles <= TITLE_LINE_LIMIT && span_next_line(&start, &line);) {
        struct heading heading;
        line = tidy(line);
        if (dump_parse_heading(line, &heading)) {
            found = reader_of_kind(heading.kind);
            break;
        }
        if (span_equals(line, SYMBOLS_MARK)) {
            has_symbols = true;
            found = &jemalloc_reader;
        }
        titles += !has_symbols && line.length > 0 && !span_starts_with(line, "%");
    }
    return certain_if(found == reader, titles == 0 ? CERTAINTY_SIGNATURE : CERTAINTY_STRUCTURE);
}

/* A last line without its end may have lost digits. */
static bool next_line(struct input *input, struct span *line)
{
    while (input_next_line(input, line) && !input->has_partial_line) {
        *line = tidy(*line);
        if (line->length > 0)
            return true;
    }
    return false;
}

static bool read_heading(struct dump *dump, struct input *input, struct error *error)
{
    bool has_symbols = false;
    bool has_warned = false;
    for (struct span line; next_line(input, &line);) {
        if (dump_parse_heading(line, &dump->heading)) {
            builder_set_format(dump->builder, reader_of_kind(dump->heading.kind)->name);
            if (!has_symbols && dump->heading.kind != DUMP_GO)
                builder_expect_naming(dump->builder);
            return true;
        }
        if (span_equals(line, "--- profile"))
            return error_set(error,
                             "line %" PRIu64 ": pprof --raw wrote binary data here, which does not "
                             "say what it measures; open the profile that it was made from",
                             input->line);
        if (!has_warned && span_take_prefix(&line, "%warn")) {
            has_warned = true;
            builder_warn(dump->builder, "the profile says: %.*s",
                         (int)MIN(span_trim(line).length, 500), span_trim(line).start);
        } else if (has_symbols) {
            dump_read_symbol(dump, line);
        }
        has_symbols |= span_equals(line, SYMBOLS_MARK);
    }
    return error_set(error, "%s",
                     has_symbols ? "it has names but no heap profile after them, as when jeprof "
                                   "--raw is given a local file; append the dump with 'cat DUMP "
                                   ">>FILE'"
                                 : "it is cut off in its first line; copy or dump it again");
}

static bool read_body(struct dump *dump, struct input *input, struct error *error)
{
    static const char *const map_marks[] = { "MAPPED_LIBRARIES:", "--- Memory map: ---",
                                             "--- Memory map:", NULL };
    for (struct span line; next_line(input, &line);) {
        if (dump->has_map && dump_read_recorder_line(dump, line))
            continue;
        if (dump->has_map ? dump_read_region(dump, line) : dump_read_row_line(dump, line)) {
            if (dump->rows.count > 0 &&
                !check_stack_depth(
                    MAX(ARRAY_LAST(dump->rows).addresses.count, ARRAY_LAST(dump->rows).named.count),
                    error))
                return error_prefix(error, "line %" PRIu64, input->line);
            continue;
        }

        struct heading another;
        if (dump_parse_heading(line, &another))
            return error_set(error,
                             "line %" PRIu64 ": a second heap profile starts here, and the two "
                             "must not be added; keep each in a file of its own",
                             input->line);
        if (span_is_listed(line, map_marks))
            dump->has_map = true;
        else if (!dump->has_map || dump_read_row_line(dump, line))
            damage_note(&dump->damage, input->line, "not a stack with its counts");
    }
    return true;
}

/* The heading has the sum of the rows. Go may add a byte to what was allocated. */
static bool rows_reach_heading(const struct dump *dump)
{
    int64_t live = dump->heading.whole.live.bytes;
    int64_t allocated = dump->heading.whole.allocated.bytes;
    ARRAY_EACH (row, dump->rows) {
        live -= MIN(live, row->tally.live.bytes);
        allocated -= MIN(allocated, row->tally.allocated.bytes);
    }
    return live == 0 && allocated <= 1;
}

/* From 5.3 on, jemalloc's heading is no such sum, and only its map shows that the rows are over. */
static void warn_of_missing_parts(const struct dump *dump)
{
    bool is_jemalloc = dump->heading.kind == DUMP_JEMALLOC;
    if (is_jemalloc && !dump->has_map)
        builder_warn_incomplete(dump->builder,
                                "the dump ends before its memory map, so it is probably cut off, "
                                "and its addresses cannot be named");
    else if (!is_jemalloc && !rows_reach_heading(dump))
        builder_warn_incomplete(dump->builder, "the profile is cut off: its stacks add up to less "
                                               "than its first line says");
    else if (dump->stray_count > 0 && dump->heading.kind != DUMP_GO)
        builder_warn(dump->builder,
                     "no file in the memory map holds %s of the addresses: the map is cut off or "
                     "missing, or their code was generated or unloaded",
                     format_count(dump->stray_count).text);
}

/* The end of a map that explains every address is not needed, nor are Go's statistics. */
static void warn_of_faults(struct dump *dump, struct input *input)
{
    if (dump->awaits_tally && dump->has_map)
        damage_note(&dump->damage, input->line, "the last stack has no counts");
    damage_report(&dump->damage, dump->builder);

    if (dump->has_statistics || (dump->regions.count > 0 && dump->stray_count == 0))
        input->has_partial_line = false;
    if (!input->has_partial_line)
        warn_of_missing_parts(dump);
}

static bool check_sampling(const struct dump *dump, struct error *error)
{
    return dump->heading.kind != DUMP_TCMALLOC_SAMPLE || dump->heading.period > 0 ||
           dump->rows.count > 0 ||
           error_set(error, "tcmalloc's sampling was off, so it says nothing of the heap; run the "
                            "program with TCMALLOC_SAMPLE_PARAMETER=524288");
}

static bool read_dump(struct input *input, struct builder *builder, struct error *error)
{
    struct dump dump = { .builder = builder };
    bool is_read = read_heading(&dump, input, error) && read_body(&dump, input, error) &&
                   check_sampling(&dump, error);
    if (is_read) {
        stack_id *stacks = dump_add_stacks(&dump);
        warn_of_faults(&dump, input);
        dump_add_costs(&dump, stacks);
        free(stacks);
    }

    ARRAY_FREE(dump.rows);
    ARRAY_FREE(dump.addresses);
    ARRAY_FREE(dump.named);
    ARRAY_FREE(dump.shares);
    id_map_free(&dump.track_of_thread);
    ARRAY_FREE(dump.regions);
    id_map_free(&dump.build_of_path);
    id_map_free(&dump.symbol_of_address);
    return is_read;
}

static enum certainty recognise_jemalloc(struct span start)
{
    return recognise(start, &jemalloc_reader);
}

static enum certainty recognise_tcmalloc(struct span start)
{
    return recognise(start, &tcmalloc_reader);
}

static enum certainty recognise_go(struct span start)
{
    return recognise(start, &go_heap_reader);
}

const struct reader jemalloc_reader = {
    .name = "jemalloc",
    .recognise = recognise_jemalloc,
    .read_name = jemalloc_read_file_name,
    .read = read_dump,
};

const struct reader tcmalloc_reader = {
    .name = "tcmalloc",
    .recognise = recognise_tcmalloc,
    .read_name = tcmalloc_read_file_name,
    .read = read_dump,
};

const struct reader go_heap_reader = {
    .name = "go-heap",
    .recognise = recognise_go,
    .read_name = go_read_file_name,
    .read = read_dump,
};
