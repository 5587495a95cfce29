#include "model/trace.h"

#include "base/nearest.h"

#include <string.h>

static void free_recording(struct recording *recording)
{
    free(recording->path);
    free(recording->command);
    ARRAY_EACH (log, recording->logs)
        event_log_release(*log);
    ARRAY_FREE(recording->logs);
    object_graph_free(recording->objects);
    ARRAY_FREE(recording->joined_metrics);
    ARRAY_FREE(recording->allocator_calls);
}

/* All that a borrower shares with its lender. */
static void free_measurements(struct trace *trace)
{
    ARRAY_EACH (metric, trace->metrics) {
        free(metric->name);
        ARRAY_FREE(metric->costs);
    }
    counter_list_free(&trace->counters);
    ARRAY_EACH (recording, trace->recordings)
        free_recording(recording);

    free(trace->tracks.items);
    free(trace->tags.items);
    free(trace->sites.items);
    free(trace->metrics.items);
    free(trace->segments.items);
    string_list_free(&trace->embedded_rules);
    string_list_free(&trace->builtin_rules);
    string_list_free(&trace->counter_files);
}

void trace_free(struct trace *trace)
{
    if (!trace)
        return;

    if (!trace->lender)
        free_measurements(trace);
    if (!trace->lender || trace->stacks.items != trace->lender->stacks.items)
        free(trace->stacks.items);
    ARRAY_EACH (recording, trace->recordings)
        ARRAY_FREE(recording->sites_of_new);

    string_table_free(&trace->strings);
    free(trace->functions.items);
    free(trace->frames.items);
    free(trace->locations.items);
    free(trace->mappings.items);
    free(trace->recordings.items);
    string_list_free(&trace->warnings);
    free(trace);
}

bool functions_are_equal(const struct function *left, const struct function *right)
{
    return left->counterpart == right->counterpart && left->name == right->name &&
           left->module == right->module && left->signature == right->signature &&
           left->role == right->role && left->is_offset == right->is_offset &&
           left->is_finalizable == right->is_finalizable &&
           left->passes_type_filters == right->passes_type_filters;
}

bool trace_is_partial(const struct trace *trace)
{
    ARRAY_EACH (recording, trace->recordings)
        if (recording->is_partial)
            return true;
    return false;
}

double trace_share_read(const struct trace *trace)
{
    double share = 0;
    ARRAY_EACH (recording, trace->recordings)
        share = MAX(share, recording->share_read);
    return share;
}

metric_id trace_find_metric(const struct trace *trace, const char *name)
{
    for (metric_id metric = 0; metric < trace->metrics.count; metric++)
        if (strcmp(trace->metrics.items[metric].name, name) == 0)
            return metric;
    return NO_ID;
}

metric_id trace_require_metric(const struct trace *trace, const char *name, struct error *error)
{
    metric_id metric = trace_find_metric(trace, name);
    bool means_live = strcmp(name, "leaked") == 0;
    if (metric == NO_ID && means_live)
        metric = trace_metric_of_kind(trace, METRIC_LEAK);
    if (metric == NO_ID) {
        string_list names = { 0 };
        ARRAY_EACH (known, trace->metrics)
            string_list_add(&names, known->name);
        char *listed = string_list_join(&names, ", ");
        error_format(error, "there is no metric '%s'%s; this trace has %s", name,
                     means_live ? " or other live memory, which --at also needs"
                                : suggestion_for(name, &names).text,
                     listed);
        free(listed);
        string_list_free(&names);
    }
    return metric;
}

metric_id trace_metric_of_kind(const struct trace *trace, enum metric_kind kind)
{
    metric_id first = NO_ID;
    for (metric_id metric = 0; metric < trace->metrics.count; metric++) {
        if (trace->metrics.items[metric].kind != kind)
            continue;
        if (unit_is_bytes(&trace->metrics.items[metric].unit))
            return metric;
        first = MIN(first, metric);
    }
    return first;
}

metric_id trace_held_metric(const struct trace *trace)
{
    for (metric_id metric = 0; metric < trace->metrics.count; metric++)
        if (trace->metrics.items[metric].is_held)
            return metric;
    return NO_ID;
}

bool trace_has(const struct trace *trace, enum ability abilities)
{
    unsigned has = trace->counters.count > 0 ? HAS_COUNTERS : 0;
    ARRAY_EACH (metric, trace->metrics) {
        if (metric->is_timed)
            has |= metric->kind == METRIC_SUM ? HAS_TIMES : HAS_TIMES | HAS_LIVE_HEAP;
        if (metric->is_held)
            has |= HAS_OBJECTS | HAS_OBJECT_TIMES;
    }
    if (trace_duration(trace) <= 0)
        has &= HAS_OBJECTS;

    ARRAY_EACH (recording, trace->recordings) {
        if (recording->objects && recording->objects->allocated_at.count == 0)
            has &= ~(unsigned)HAS_OBJECT_TIMES;
        ARRAY_EACH (log, recording->logs)
            if ((*log)->ops->list_sizes)
                has |= HAS_SIZES;
    }
    if (trace->tracks.count - trace_subject(trace)->first_track > 1)
        has |= trace_base(trace) ? HAS_TRACKS : HAS_TRACKS | HAS_SPREAD;
    return (has & abilities) != 0;
}

const struct counter *trace_find_counter(const struct trace *trace, const char *name)
{
    ARRAY_EACH (counter, trace->counters)
        if (strcmp(counter->name, name) == 0)
            return counter;
    return NULL;
}

char *trace_unused_counter_name(const struct trace *trace, const char *name)
{
    char *numbered = string_format("%s (", name);
    int number = 2;
    ARRAY_EACH (counter, trace->counters)
        number += text_starts_with(counter->name, numbered);
    free(numbered);

    char *unused = string_copy(name);
    while (trace_find_counter(trace, unused))
        string_replace(&unused, string_format("%s (%d)", name, number++));
    return unused;
}

const struct recording *trace_subject(const struct trace *trace)
{
    const struct recording *recording = trace->recordings.items;
    while (recording->is_base)
        recording++;
    return recording;
}

size_t trace_merged_count(const struct trace *trace)
{
    return trace->recordings.count - (size_t)(trace_subject(trace) - trace->recordings.items);
}

const struct recording *trace_base(const struct trace *trace)
{
    return trace->recordings.items[0].is_base ? trace->recordings.items : NULL;
}

const char *recording_name(const struct recording *recording)
{
    return text_equals(recording->path, "-") ? "standard input" : recording->path;
}

metric_id recording_own_metric(const struct recording *recording, metric_id joined)
{
    for (metric_id own = 0; own < recording->joined_metrics.count; own++)
        if (recording->joined_metrics.items[own] == joined)
            return own;
    return NO_ID;
}

instant trace_duration(const struct trace *trace)
{
    instant longest = 0;
    ARRAY_EACH (recording, trace->recordings)
        if (!recording->is_base)
            longest = MAX(longest, recording->duration);
    return longest;
}

int64_t trace_peak_rss(const struct trace *trace)
{
    const struct counter *rss = trace_find_counter(trace, COUNTER_RSS);
    struct counter_summary summary;
    if (!rss || rss->type == COUNTER_REAL || !counter_summarize(rss, WHOLE_RUN, &summary))
        return 0;
    return summary.highest.as_signed;
}

const struct frame *frame_walk_next(struct frame_walk *walk)
{
    if (walk->stack == EMPTY_STACK)
        return NULL;

    const struct trace *trace = walk->trace;
    const struct stack *stack = &walk->stacks[walk->stack];
    const struct location *location = &trace->locations.items[stack->location];
    const struct frame *frame = &trace->frames.items[location->first_frame + walk->next_inlined];
    if (++walk->next_inlined == location->frame_count) {
        walk->stack = stack->parent;
        walk->next_inlined = 0;
    }
    return frame;
}

bool trace_site_is_untracked(const struct trace *trace, site_id site)
{
    if (site >= trace->sites.count)
        return false;
    struct frame_walk walk = trace_walk_frames(trace, trace->sites.items[site].stack);
    const struct frame *frame = frame_walk_next(&walk);
    return frame && trace->functions.items[frame->function].role == FUNCTION_UNTRACKED;
}

bool recording_is_incomplete(const struct recording *recording)
{
    return recording->is_incomplete || recording->lacks_workers;
}
