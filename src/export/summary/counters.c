#include "parts.h"

#include "../syntax/escape.h"
#include "analysis/time/counters.h"

#include <string.h>

static void write_row(FILE *out, const struct counter *counter, struct time_range range)
{
    struct counter_summary summary = { 0 };
    bool is_known = counter_summarize(counter, range, &summary);
    const union counter_value values[] = { summary.first, summary.last, summary.lowest,
                                           summary.highest };
    for (size_t i = 0; i < COUNT_OF(values); i++)
        fprintf(out, "%10s  ", is_known ? counter_format(counter, values[i]).text : "-");
    line_write(out, "", counter->name);
}

void summary_write_counters_text(const struct result *result, FILE *out)
{
    if (result->trace->counters.count == 0)
        return;

    char *description = counters_describe(result);
    fprintf(out, "\n%10s  %10s  %10s  %10s  COUNTERS", "FIRST", "LAST", "MIN", "MAX");
    line_write(out, "", description + strlen("counters"));
    free(description);
    for (size_t i = 0; i < result->trace->counters.count; i++)
        write_row(out, counters_get(result, i), result->range);
}

static void write_object(struct json *json, const struct result *result, size_t index)
{
    const struct counter *recorded = &result->trace->counters.items[index];
    const struct counter *counter = counters_get(result, index);
    struct counter_summary summary;
    if (!counter_summarize(counter, result->range, &summary))
        return;

    json_open_object(json, NULL);
    json_text(json, "name", counter->name);
    json_text(json, "unit", counter->unit.name);
    json_integer(json, "samples", (int64_t)recorded->sample_count);
    json_integer(json, "runs", (int64_t)recorded->runs.count);
    json_literal(json, "first", counter_format_exact(counter, summary.first).text);
    json_literal(json, "last", counter_format_exact(counter, summary.last).text);
    json_literal(json, "min", counter_format_exact(counter, summary.lowest).text);
    json_literal(json, "max", counter_format_exact(counter, summary.highest).text);
    json_close_object(json);
}

void summary_write_counters_json(const struct result *result, struct json *json)
{
    static const char *const modes[] = {
        [COUNTERS_AS_RECORDED] = "value",
        [COUNTERS_AS_DIFFERENCES] = "delta",
        [COUNTERS_AS_RATES] = "rate",
    };
    json_text(json, "counter_mode", modes[result->query.counter_mode]);
    json_open_list(json, "counters");
    for (size_t i = 0; i < result->trace->counters.count; i++)
        write_object(json, result, i);
    json_close_list(json);
}
