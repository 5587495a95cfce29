/* pprof's values are whole numbers, so a metric with decimals goes unrounded in a finer unit. */
#include "draft.h"

/* Stored amounts, times ten to the exponent, are amounts of the named unit. */
struct conversion {
    const char *unit;
    int exponent;
};

/* A time goes in the coarsest unit that loses nothing; anything else stays in its own. */
static struct conversion natural_conversion(const struct unit *unit)
{
    static const char *const times[] = { "nanoseconds", "microseconds", "milliseconds", "seconds" };
    for (int step = 0; step < (int)COUNT_OF(times); step++) {
        if (!text_equals(unit->name, times[step]))
            continue;
        int power = 3 * step - unit->decimals;
        int finer = MAX(power, 0) / 3;
        return (struct conversion){ times[finer], power - 3 * finer };
    }
    return (struct conversion){ unit->name, -unit->decimals };
}

/* False, changing nothing, if a value would lose digits or their sum would overflow. */
static bool convert_values(struct profile_draft *draft, metric_id metric, int exponent)
{
    int64_t factor = 1;
    for (int i = 0; i < abs(exponent); i++)
        factor *= 10;

    size_t stride = draft->result->trace->metrics.count;
    int64_t *values = draft->values.items;
    int64_t sum = 0;
    for (size_t i = metric; i < draft->values.count; i += stride) {
        sum += amount_magnitude(values[i]);
        if (exponent < 0 ? values[i] % factor != 0 : sum > INT64_MAX / factor)
            return false;
    }
    for (size_t i = metric; i < draft->values.count; i += stride)
        values[i] = exponent < 0 ? values[i] / factor : values[i] * factor;
    return true;
}

static void write_metric(struct profile_draft *draft, metric_id id)
{
    static const char *const kinds[] = PPROF_KIND_NAMES;
    const struct metric *metric = &draft->result->trace->metrics.items[id];

    /* pprof prints an unknown unit right after the number, which then reads as "1250e-3 count". */
    char *fraction = string_format("e-%d %s", metric->unit.decimals, metric->unit.name);
    struct conversion conversion = natural_conversion(&metric->unit);
    if (!convert_values(draft, id, conversion.exponent))
        conversion = (struct conversion){ fraction, 0 };

    wire_put_number(&draft->message, VALUE_TYPE_NAME, draft_string(draft, metric->name));
    wire_put_number(&draft->message, VALUE_TYPE_UNIT, draft_string(draft, conversion.unit));
    wire_put_message(&draft->profile, PROFILE_SAMPLE_TYPE, &draft->message);
    draft_write_comment(draft,
                        string_format(PPROF_NOTE_METRIC "%s %d %d %s", metric->name,
                                      conversion.unit, kinds[metric->kind], metric->unit.decimals,
                                      conversion.exponent, metric->unit.name));
    free(fraction);
}

void draft_write_metrics(struct profile_draft *draft)
{
    for (metric_id id = 0; id < draft->result->trace->metrics.count; id++)
        write_metric(draft, id);
    wire_put_number(&draft->profile, PROFILE_DEFAULT_SAMPLE_TYPE,
                    draft_string(draft, result_metric(draft->result)->name));
}
