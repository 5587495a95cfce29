/* The files that are written besides the report. */
#include "../writers.h"
#include "analysis/engine/engine.h"
#include "analysis/reports/sizes.h"
#include "backtraces.h"
#include "model/export_notes.h"

#include <inttypes.h>
#include <string.h>

bool print_histogram(const struct result *result, const struct print_options *options, FILE *out,
                     struct error *error)
{
    (void)options;
    (void)error;
    size_tallies sizes = sizes_exact(result);
    ARRAY_EACH (entry, sizes)
        fprintf(out, "%" PRId64 "\t%" PRId64 "\n", entry->size, entry->count);
    ARRAY_FREE(sizes);
    return true;
}

/* "load (app.c);parse (app.c);" for a location where parse is inlined. The caller frees it. */
static char *fold_location(const struct result *result, location_id id)
{
    const struct trace *trace = result->trace;
    const struct location *location = &trace->locations.items[id];
    struct text_stream folded;
    FILE *out = text_stream_open(&folded);
    for (uint32_t i = location->frame_count; i-- > 0;) {
        const struct frame *frame = &trace->frames.items[location->first_frame + i];
        char *name = backtrace_frame_name(result, location, frame);
        if (frame->file != NO_STRING) {
            char *file = text_printable(text_base_name(trace_text(trace, frame->file)));
            string_replace(&name, string_format("%s (%s)", name, file));
            free(file);
        }
        for (char *semicolon = name; (semicolon = strchr(semicolon, ';'));)
            *semicolon = ':';
        fprintf(out, "%s;", name);
        free(name);
    }
    return text_stream_close(&folded);
}

/* Of the warnings, only this one is worth a line that heaptrack_print would not write. */
static void note_if_incomplete(const struct result *result, FILE *out)
{
    string_list warnings = export_stored_warnings(result, CHOSEN_METRIC);
    if (string_list_has(&warnings, NOTE_INCOMPLETE))
        fputs("# warning (" NOTE_INCOMPLETE ")\n", out);
    string_list_free(&warnings);
}

bool print_flame_graph(const struct result *result, const struct print_options *options, FILE *out,
                       struct error *error)
{
    (void)error;
    const struct trace *trace = result->trace;
    struct backtraces backtraces = backtraces_find(result, options->filter);
    string_list folded = { 0 }; /* by location; NULL until needed */
    ARRAY_EXTEND(folded, trace->locations.count, NULL);
    id_list locations = { 0 };

    note_if_incomplete(result, out);
    for (size_t i = 0; i < backtraces.sites.count && !ferror(out); i++) {
        site_id site = backtraces.sites.items[i];
        int64_t cost = backtrace_cost(&backtraces, site, options->flame_cost);
        if (cost == 0)
            continue;

        backtrace_unwind(result->sites, site, &locations);
        for (size_t depth = locations.count; depth-- > 0;) {
            char **text = &folded.items[locations.items[depth]];
            if (!*text)
                *text = fold_location(result, locations.items[depth]);
            fputs(*text, out);
        }
        fprintf(out, "%s %" PRId64 "\n", locations.count == 0 ? "??" : "", cost);
    }
    ARRAY_FREE(locations);
    string_list_free(&folded);
    ARRAY_FREE(backtraces.sites);
    return true;
}

bool print_massif(const struct result *result, const struct print_options *options, FILE *out,
                  struct error *error)
{
    struct query by_line = query_copy(&result->query);
    shaping_add(&by_line.shaping, TRANSFORM_GROUP, NULL, LABELS_LINE);
    struct result *lined = result_vary(result, &by_line, NULL, error);
    query_free(&by_line);

    struct export_job job = {
        .result = lined,
        .options =
            &(struct export_options){ &tree_sheet, .format = export_format_named("massif", error) },
        .audience = FOR_PEOPLE,
        .min_percent = options->massif_threshold,
        .reproduce = "stackdive print",
        .out = out,
    };
    bool is_written = lined && massif_write_snapshots(&job, options->massif_interval, error);
    result_free(lined);
    return is_written;
}
