#include "facts.h"

#include "analysis/tracks/tracks.h"

void fact_add(fact_list *facts, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ARRAY_PUSH(*facts, (struct fact){ label, string_vformat(format, arguments) });
    va_end(arguments);
}

void fact_list_free(fact_list *facts)
{
    ARRAY_EACH (fact, *facts)
        free(fact->value);
    ARRAY_FREE(*facts);
}

/* Frees the values. */
static void add_each(fact_list *facts, const char *label, string_list values)
{
    ARRAY_EACH (value, values)
        fact_add(facts, label, "%s", *value);
    string_list_free(&values);
}

void facts_add_command(fact_list *facts, const struct result *result)
{
    const char *command = trace_subject(result->trace)->command;
    if (command)
        fact_add(facts, "command", "%s", command);
}

static void add_series(fact_list *facts, const struct recording *recording)
{
    static const char *const clocks[] = {
        [CLOCK_OF_ORDER] = "with no times to trust",
        [CLOCK_OF_SNAPSHOTS] = "at the times that they state",
        [CLOCK_OF_FILES] = "timed by their files' dates",
    };
    struct series_facts series = recording->series;
    if (series.snapshot_count > 0)
        fact_add(facts, "series", "%s snapshot%s of %s process%s, %s: %s",
                 format_count(series.snapshot_count).text, text_plural(series.snapshot_count),
                 format_count(series.process_count).text, series.process_count == 1 ? "" : "es",
                 clocks[series.clock], recording->path);
}

void facts_add_tracks(fact_list *facts, const struct result *result)
{
    const struct trace *trace = result->trace;
    ARRAY_EACH (recording, trace->recordings)
        add_series(facts, recording);
    if (!trace_has(trace, HAS_TRACKS))
        return;

    char *kept = tracks_describe(result);
    bool has_peak = trace_metric_of_kind(trace, METRIC_PEAK) != NO_ID;
    if (trace_merged_count(trace) > 1)
        fact_add(facts, "tracks", "%s, from %zu files%s", kept, trace_merged_count(trace),
                 has_peak ? "; a peak is the sum of each file's own" : "");
    else
        fact_add(facts, "tracks", "%s", kept);
    free(kept);
}

void facts_add_reshaping(fact_list *facts, const struct result *result)
{
    string_list steps = { 0 };
    query_describe_steps(&result->query, result->tree->shape->has_folded_runtime, &steps);
    add_each(facts, "reshaped", steps);
}

void facts_add_warnings(fact_list *facts, const struct result *result)
{
    add_each(facts, "warning", result_warnings_with_advice(result));
}

char *fact_line(const struct fact *fact)
{
    char *line = text_printable(fact->value);
    string_replace(&line, string_format("%-*s%s", FACT_VALUE_COLUMN, fact->label, line));
    return line;
}

void fact_list_write(const fact_list *facts, FILE *out)
{
    ARRAY_EACH (fact, *facts) {
        char *line = fact_line(fact);
        fprintf(out, "%s\n", line);
        free(line);
    }
}
