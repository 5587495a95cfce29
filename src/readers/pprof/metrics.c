/* Sample types. */
#include "pprof.h"

#include <string.h>

struct description {
    struct unit unit;
    enum metric_kind kind;
    int exponent;
};

/* Leaves the description alone unless the text is as PPROF_NOTE_METRIC lays down. */
static void parse_note(const char *text, struct description *description)
{
    static const char *const kinds[] = PPROF_KIND_NAMES;
    struct span word = { text, strcspn(text, " ") };
    char *rest;
    long decimals = strtol(text + word.length, &rest, 10);
    long exponent = strtol(rest, &rest, 10);
    if (*rest != ' ' || decimals < 0 || decimals > MOST_DECIMALS || exponent < -MOST_DECIMALS ||
        exponent > MOST_DECIMALS)
        return;

    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        if (span_equals(word, kinds[kind]))
            *description = (struct description){ unit_named(rest + 1, (int)decimals),
                                                 (enum metric_kind)kind, (int)exponent };
}

static struct description describe(const struct pprof *pprof, const char *name, const char *unit)
{
    struct description description = {
        .unit = unit_spelt(unit, 0),
        .kind = text_starts_with(name, "inuse_") ? METRIC_LEAK : METRIC_SUM,
    };

    /* An export writes these notes first, which bounds the search. */
    char *heading = string_format(PPROF_NOTE_METRIC, name, unit);
    for (size_t i = 0; i < MIN(pprof->comments.count, METRIC_LIMIT); i++) {
        string_id comment;
        pprof_string(pprof, pprof->file, pprof->comments.items[i], &comment);
        const char *text = builder_text(pprof->builder, comment);
        if (text_starts_with(text, heading))
            parse_note(text + strlen(heading), &description);
    }
    free(heading);
    return description;
}

/* Metrics are chosen by name, so a nameless or repeated one gets its position. */
static void add_metric(struct pprof *pprof, const char *name, const char *unit)
{
    const struct trace *trace = builder_trace(pprof->builder);
    struct description description = describe(pprof, name, unit);
    char *unique = string_copy(*name ? name : "value");
    while (trace_find_metric(trace, unique) != NO_ID)
        string_replace(&unique, string_format("%s_%zu", unique, trace->metrics.count + 1));
    builder_add_metric(pprof->builder, unique, description.unit, description.kind);
    ARRAY_PUSH(pprof->exponents, description.exponent);
    free(unique);
}

static bool read_sample_type(struct pprof *pprof, struct span message)
{
    uint64_t fields[VALUE_TYPE_FIELDS];
    if (!wire_read_record(message, fields, VALUE_TYPE_FIELDS))
        return pprof_fail(pprof, message.start, "a sample type is malformed");
    if (MAX(fields[VALUE_TYPE_NAME], fields[VALUE_TYPE_UNIT]) >= pprof->strings.count)
        return error_set(pprof->error, "this pprof file is cut off or damaged: the names of its "
                                       "metrics are missing. Copy or record it again");

    const struct trace *trace = builder_trace(pprof->builder);
    add_metric(pprof, trace_text(trace, pprof->strings.items[fields[VALUE_TYPE_NAME]]),
               trace_text(trace, pprof->strings.items[fields[VALUE_TYPE_UNIT]]));
    return true;
}

bool pprof_read_metrics(struct pprof *pprof)
{
    const message_list *types = &pprof->messages[PROFILE_SAMPLE_TYPE];
    if (types->count == 0)
        return pprof_fail(pprof, pprof->file.start + pprof->file.length,
                          "it ends without a sample type");
    if (!check_metric_count(types->count, pprof->error))
        return false;
    ARRAY_EACH (type, *types)
        if (!read_sample_type(pprof, *type))
            return false;

    const struct trace *trace = builder_trace(pprof->builder);
    string_id preferred;
    if (!pprof_string(pprof, pprof->file, pprof->numbers[PROFILE_DEFAULT_SAMPLE_TYPE], &preferred))
        return false;
    metric_id named = trace_find_metric(trace, trace_text(trace, preferred));
    builder_prefer_metric(pprof->builder,
                          named != NO_ID ? named : (metric_id)trace->metrics.count - 1);
    return true;
}
