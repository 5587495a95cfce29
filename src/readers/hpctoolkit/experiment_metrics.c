/* One measured event appears under many names; this picks the values to use for it. */
#include "experiment.h"

#include <string.h>

enum {
    GROUP_LIMIT = 256
};

/* From the least detailed to the most. */
enum source {
    SOURCE_NONE,
    SOURCE_STATEMENT_SUM,
    SOURCE_STATEMENTS_BY_THREAD,
    SOURCE_SUM,
    SOURCE_BY_THREAD,
    SOURCE_THREAD_FILES,
};

static struct span name_without_scope(struct xml_element element)
{
    struct span name = span_of(xml_attribute(element, "n"));
    if (!span_take_suffix(&name, " (I)"))
        span_take_suffix(&name, " (E)");
    return name;
}

/* Means, extremes and their working values do not add up over a tree. */
static bool is_statistic(struct xml_element element, struct span name)
{
    static const char *const suffixes[] = { ":Mean", ":StdDev", ":CfVar", ":Min", ":Max" };
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (span_ends_with(name, suffixes[i]))
            return true;
    return text_starts_with(xml_attribute(element, "v"), "derived");
}

/* `cycles.[3,1]` is thread 1 of rank 3. NO_ID if the name has no such ending. */
static track_id strip_thread(struct experiment *experiment, struct span *name)
{
    const char *bracket = memrchr(name->start, '[', name->length);
    if (!bracket || bracket == name->start || bracket[-1] != '.')
        return NO_ID;

    char *end;
    unsigned long rank = strtoul(bracket + 1, &end, 10);
    unsigned long thread = *end == ',' ? strtoul(end + 1, &end, 10) : 0;
    if (*end != ']' || end + 1 != name->start + name->length)
        return NO_ID;
    *name = span_between(name->start, bracket - 1);
    return experiment_track(experiment, (uint32_t)rank, (uint32_t)thread, NULL);
}

static quantity_id quantity_named(struct experiment *experiment, struct span name)
{
    struct database *database = experiment->database;
    return database_quantity(database, builder_string(database->builder, name));
}

void experiment_declare_metric(struct experiment *experiment, struct xml_element element)
{
    struct span name = name_without_scope(element);
    if (!span_take_suffix(&name, ":Sum") && is_statistic(element, name))
        return;

    struct xml_metric metric = {
        .track = strip_thread(experiment, &name),
        .is_inclusive = strcmp(xml_attribute(element, "t"), "inclusive") == 0,
    };
    metric.quantity = quantity_named(experiment, name);
    id_map_set(&experiment->metric_of_id, xml_number(element, "i"),
               (uint32_t)experiment->metrics.count);
    ARRAY_PUSH(experiment->metrics, metric);
}

static struct metric_group *find_group(struct experiment *experiment, string_id pattern)
{
    ARRAY_EACH (group, experiment->groups)
        if (group->pattern == pattern)
            return group;
    ARRAY_PUSH(experiment->groups, (struct metric_group){ .pattern = pattern });
    return &ARRAY_LAST(experiment->groups);
}

bool experiment_declare_column(struct experiment *experiment, struct xml_element element,
                               struct error *error)
{
    if (strcmp(xml_attribute(element, "t"), "inclusive") != 0 &&
        !span_ends_with(span_of(xml_attribute(element, "n")), " (I)"))
        return true;

    const char *glob = xml_attribute(element, "db-glob");
    string_id pattern =
        builder_string(experiment->database->builder, span_of(*glob ? glob : "*.metric-db"));
    id_map_set(&find_group(experiment, pattern)->quantity_of_column, xml_number(element, "db-id"),
               quantity_named(experiment, name_without_scope(element)));
    if (experiment->groups.count > GROUP_LIMIT)
        return error_set(error, "it has more than the limit of %d groups of metric files",
                         GROUP_LIMIT);
    return true;
}

static enum source source_of(const struct xml_metric *metric)
{
    if (metric->track == NO_ID)
        return metric->is_inclusive ? SOURCE_SUM : SOURCE_STATEMENT_SUM;
    return metric->is_inclusive ? SOURCE_BY_THREAD : SOURCE_STATEMENTS_BY_THREAD;
}

void experiment_choose_metrics(struct experiment *experiment)
{
    enum source *best = NEW_ARRAY(enum source, experiment->database->quantities.count);
    ARRAY_EACH (group, experiment->groups)
        if (group->files.count > 0)
            ARRAY_EACH (column, group->quantity_of_column.entries)
                best[column->id] = SOURCE_THREAD_FILES;
    ARRAY_EACH (metric, experiment->metrics)
        best[metric->quantity] = MAX(best[metric->quantity], source_of(metric));

    ARRAY_EACH (metric, experiment->metrics) {
        if (source_of(metric) != best[metric->quantity])
            metric->quantity = NO_ID;
        else if (metric->track == NO_ID)
            best[metric->quantity] = SOURCE_NONE; /* a second sum would count it twice */
    }
    free(best);
}

/* Sums belong to no thread, unless there is only one. No range of thread numbers matches them. */
static track_id sum_track(struct experiment *experiment)
{
    struct builder *builder = experiment->database->builder;
    size_t thread_count = builder_trace(builder)->tracks.count;
    if (experiment->sum_track != NO_ID)
        return experiment->sum_track;
    if (thread_count == 1)
        return experiment->sum_track = 0;

    struct track track = { .process = NO_PROCESS,
                           .label = builder_string(builder, span_of("all threads")) };
    if (thread_count > 1) {
        track.thread = -1;
        builder_warn(builder, "measured values are not split by thread, but are on the track 'all "
                              "threads': run hpcprof with --metric-db yes to split them");
    }
    return experiment->sum_track = database_add_track(experiment->database, track, false);
}

bool experiment_add_value(struct experiment *experiment, struct xml_element element,
                          context_id context, bool is_statement, struct error *error)
{
    uint32_t index = id_map_get(&experiment->metric_of_id, xml_number(element, "n"));
    if (index == NO_ID || experiment->metrics.items[index].quantity == NO_ID)
        return true;

    const char *text = xml_attribute(element, "v");
    char *end;
    double number = strtod(text, &end);
    if (end == text || span_trim(span_of(end)).length > 0)
        return error_set(error, "the value '%.40s' is no number; run hpcprof again", text);

    const struct xml_metric *metric = &experiment->metrics.items[index];
    track_id track = metric->track != NO_ID ? metric->track : sum_track(experiment);
    struct context_value value = { track, metric->quantity, context, number };

    /* Exclusive values are repeated in loops and frames. */
    if (metric->is_inclusive)
        database_add_inclusive(experiment->database, value);
    else if (is_statement)
        database_add_self(experiment->database, value);
    return true;
}
