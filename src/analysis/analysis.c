#include "analysis/comparison.h"
#include "analysis/counters.h"
#include "analysis/path.h"
#include "analysis/time_range.h"
#include "model/held.h"
#include "model/runtime.h"
#include "shaping/reshape.h"
#include "site_costs.h"
#include "stages.h"

struct analysis *analysis_new(struct trace *trace)
{
    struct analysis *analysis = NEW(struct analysis);
    analysis->trace = trace;
    analysis->tracks.is_kept = NEW_ARRAY(bool, trace->tracks.count);
    labels_init(&analysis->labels, trace);

    struct analysis_stages *stages = analysis->stages = NEW(struct analysis_stages);
    stages->object_filter.window = WHOLE_RUN;
    stages->matcher = rule_matcher_new(trace);
    stages->hidden = NEW_ARRAY(uint8_t, trace->sites.count);
    stages->weights = NEW_ARRAY(struct weights *, trace->metrics.count);
    return analysis;
}

/* Drops what was derived from the costs of the given kinds, a set of hidden_costs. */
static void drop_weights(struct analysis *analysis, unsigned kinds)
{
    struct analysis_stages *stages = analysis->stages;
    if (kinds == 0)
        return;

    for (metric_id metric = 0; metric < analysis->trace->metrics.count; metric++) {
        if (kinds & hidden_costs_of(&analysis->trace->metrics.items[metric])) {
            weights_free(stages->weights[metric]);
            stages->weights[metric] = NULL;
        }
    }
    weights_free(stages->presence);
    stages->presence = NULL;
    comparison_free(stages->comparison);
    stages->comparison = NULL;
}

static void drop_shape(struct analysis *analysis)
{
    struct analysis_stages *stages = analysis->stages;
    drop_weights(analysis, HIDDEN_LEAKS | HIDDEN_OTHERS);
    for (size_t i = 0; i < COUNT_OF(stages->trees); i++) {
        tree_free(stages->trees[i]);
        stages->trees[i] = NULL;
    }
    analysis->series_revision = analysis->revision;
    call_tree_free(stages->shape);
    stages->shape = NULL;
    shaping_free(&stages->shaping);
}

void analysis_free(struct analysis *analysis)
{
    if (!analysis)
        return;

    struct analysis_stages *stages = analysis->stages;
    drop_shape(analysis);
    frame_finder_free(stages->frame_finder);
    census_free(stages->objects);
    interest_free(&stages->object_filter.interest);
    rule_matcher_free(stages->matcher);
    site_costs_free(stages->costs);
    ARRAY_FREE(stages->sizes.counts);
    ARRAY_FREE(stages->levels.changes);
    free(stages->verdicts);
    free(stages->hidden);
    free(stages->weights);
    free(stages);

    query_free(&analysis->query);
    free(analysis->tracks.is_kept);
    ARRAY_FREE(analysis->tracks.of_row);
    labels_free(&analysis->labels);
    trace_free(analysis->trace);
    counter_list_free(&analysis->derived_counters);
    free(analysis);
}

void analysis_complete_query(const struct analysis *analysis, struct query *query)
{
    const struct trace *trace = analysis->trace;
    query->rules.knows_allocators = trace_records_allocators(trace);
    rule_list_complete(&query->rules, &trace->embedded_rules, &trace->builtin_rules);
    if (query->hidden_by && rule_list_find(&query->rules, query->hidden_by) == NO_ID) {
        rule_id id = rule_list_add(&query->rules, query->hidden_by, RULE_FROM_OPTION);
        query->rules.rules.items[id].is_enabled = false;
    }
    if (!query->metric)
        query->metric = string_copy(trace->metrics.items[trace->default_metric].name);
}

static bool apply_metric(struct analysis *analysis, const struct query *query, struct error *error)
{
    const struct trace *trace = analysis->trace;
    metric_id metric =
        query->metric ? trace_require_metric(trace, query->metric, error) : trace->default_metric;
    if (metric == NO_ID)
        return false;

    if (metric != analysis->metric) {
        weights_free(analysis->stages->presence);
        analysis->stages->presence = NULL;
    }
    analysis->metric = metric;
    return true;
}

/* Other objects make other sites, so nothing that knows a site's id survives. */
static bool apply_objects(struct analysis *analysis, const struct interest *interest,
                          struct time_range range, struct error *error)
{
    struct analysis_stages *stages = analysis->stages;
    struct trace *trace = analysis->trace;
    if (!object_filter_check(trace, interest, error))
        return false;
    if (!object_filter_apply(&stages->object_filter, trace, interest, range))
        return true;

    drop_shape(analysis);
    site_costs_free(stages->costs);
    stages->costs = NULL;
    analysis->site_revision = analysis->revision;
    stages->sizes.is_complete = false;
    stages->levels.bucket_count = 0;
    rule_matcher_free(stages->matcher);
    stages->matcher = rule_matcher_new(trace);
    free(stages->hidden);
    stages->hidden = NEW_ARRAY(uint8_t, trace->sites.count);
    return true;
}

static bool apply_range(struct analysis *analysis, const struct query *query,
                        struct progress *progress, struct error *error)
{
    struct analysis_stages *stages = analysis->stages;
    const struct trace *trace = analysis->trace;
    struct time_range range = WHOLE_RUN;
    if (query->time && !metric_has_object_times(trace, analysis->metric) &&
        !time_allows_range(trace, analysis->metric, error))
        return false;
    if (query->time && !time_range_read(trace, query->time, &range, error))
        return false;
    if (!apply_objects(analysis, &query->shaping.interest, range, error))
        return false;

    if (!stages->costs || !time_ranges_equal(range, stages->costs->range)) {
        struct site_costs *costs = site_costs_new(trace, range, progress);
        if (!costs)
            return progress_check(progress, error);
        drop_weights(analysis, HIDDEN_LEAKS | HIDDEN_OTHERS);
        site_costs_free(stages->costs);
        stages->costs = costs;
    }
    analysis->range = (struct time_range){ range.from, MIN(range.to, trace_duration(trace)) };
    return true;
}

static bool apply_tracks(struct analysis *analysis, const struct query *query, struct error *error)
{
    const struct trace *trace = analysis->trace;
    struct track_selection *tracks = &analysis->tracks;
    if (!track_filter_select(&query->tracks, trace, tracks->is_kept, error))
        return false;

    tracks->of_row.count = 0;
    for (track_id id = trace_subject(trace)->first_track; id < trace->tracks.count; id++)
        if (tracks->is_kept[id])
            ARRAY_PUSH(tracks->of_row, id);
    return true;
}

static bool apply_rules(struct analysis *analysis, const struct query *query,
                        struct progress *progress, struct error *error)
{
    struct analysis_stages *stages = analysis->stages;
    const struct rule_matches *matches =
        rule_matcher_run(stages->matcher, &query->rules, progress, error);
    if (!matches)
        return false;

    rule_id shown = query->hidden_by ? rule_list_find(&query->rules, query->hidden_by) : NO_ID;
    uint8_t *verdicts = shown == NO_ID ? verdicts_of_rules(matches, &query->rules)
                                       : verdicts_showing_rule(matches, &query->rules, shown);
    free(stages->verdicts);
    stages->verdicts = verdicts;
    stages->matches = matches;

    unsigned changed = 0;
    uint8_t *hidden = stages->hidden;
    const class_id *class_of_site = matches->class_of_site;
    const struct site *sites = analysis->trace->sites.items;
    bool is_filtered = !track_filter_is_empty(&query->tracks);
    for (size_t site = 0, count = analysis->trace->sites.count; site < count; site++) {
        uint8_t verdict = is_filtered && !analysis->tracks.is_kept[sites[site].track]
                              ? HIDDEN_TRACK | HIDDEN_LEAKS | HIDDEN_OTHERS
                              : verdicts[class_of_site[site]];
        changed |= hidden[site] ^ verdict;
        hidden[site] = verdict;
    }
    if (changed & HIDDEN_OTHERS)
        analysis->series_revision = analysis->revision;
    drop_weights(analysis, changed);
    return true;
}

static bool apply_shape(struct analysis *analysis, const struct query *query,
                        struct progress *progress, struct error *error)
{
    struct analysis_stages *stages = analysis->stages;
    if (!stages->shape || !shaping_continues(&stages->shaping, &query->shaping) ||
        stages->shaping.transforms.count != query->shaping.transforms.count) {
        struct call_tree *shape = shape_tree(&analysis->labels, &query->shaping, stages->shape,
                                             &stages->shaping, progress, error);
        if (!shape)
            return false;
        drop_shape(analysis);
        stages->shape = shape;
        stages->shaping = shaping_copy(&query->shaping);
    }

    struct tree **tree = &stages->trees[query->is_inverted];
    if (!*tree)
        *tree = tree_new(&analysis->labels, stages->shape, query->is_inverted);
    analysis->tree = *tree;
    return true;
}

static enum runtime_folding folding_for(const struct shaping *shaping, const struct metric *metric)
{
    if (!shaping->folding_follows_metric)
        return shaping->folding;
    return metric_is_of_memory(metric) ? FOLDING_ON : FOLDING_OFF;
}

bool analysis_apply(struct analysis *analysis, const struct query *query, struct progress *progress,
                    struct error *error)
{
    analysis->revision++;
    frame_finder_free(analysis->stages->frame_finder);
    analysis->stages->frame_finder = NULL;
    if (!apply_metric(analysis, query, error) || !apply_range(analysis, query, progress, error) ||
        !apply_tracks(analysis, query, error) || !apply_rules(analysis, query, progress, error))
        return false;

    struct query settled = *query; /* borrows all that it points to */
    settled.shaping.folding = folding_for(&query->shaping, analysis_metric(analysis));
    if (!apply_shape(analysis, &settled, progress, error))
        return false;
    analysis->top = query->subtree ? path_parse(analysis->tree, query->subtree, error) : ROOT_NODE;
    if (analysis->top == NO_ID)
        return false;

    counters_derive(analysis, query->counter_mode);
    struct query applied = query_copy(&settled);
    query_free(&analysis->query);
    analysis->query = applied;
    return true;
}

struct site_column analysis_column(const struct analysis *analysis, metric_id metric)
{
    const struct metric *description = &analysis->trace->metrics.items[metric];
    return (struct site_column){
        .costs = site_costs_of(analysis->stages->costs, analysis->trace, metric),
        .hidden = analysis->stages->hidden,
        .mask = (uint8_t)hidden_costs_of(description),
    };
}

struct weights *analysis_weights(struct analysis *analysis, metric_id metric)
{
    struct analysis_stages *stages = analysis->stages;
    if (!stages->weights[metric])
        stages->weights[metric] = weights_new(stages->shape, analysis_column(analysis, metric));
    return stages->weights[metric];
}

static bool has_any_cost(struct analysis *analysis, slot_id slot)
{
    for (metric_id metric = 0; metric < analysis->trace->metrics.count; metric++)
        if (weights_of_slot(analysis_weights(analysis, metric), slot) != 0)
            return true;
    return false;
}

struct weights *analysis_presence(struct analysis *analysis)
{
    struct analysis_stages *stages = analysis->stages;
    const struct call_tree *shape = stages->shape;
    if (stages->presence)
        return stages->presence;

    int64_t *is_present = NEW_ARRAY(int64_t, (size_t)shape->slot_count + 1);
    struct site_column column = analysis_column(analysis, analysis->metric);
    for (site_id site = 0; site < shape->site_count; site++)
        if (shape->slot_of_site[site] != NO_ID && !(column.hidden[site] & column.mask))
            is_present[shape->slot_of_site[site]] = true;
    for (slot_id slot = 0; slot < shape->slot_count; slot++)
        is_present[slot] = is_present[slot] && has_any_cost(analysis, slot);
    return stages->presence = weights_from_slots(shape, is_present);
}

const struct metric *analysis_metric(const struct analysis *analysis)
{
    return &analysis->trace->metrics.items[analysis->metric];
}

int64_t analysis_whole(struct analysis *analysis)
{
    return comparison_whole(analysis, analysis->metric, ROOT_NODE);
}

const char *analysis_name(struct analysis *analysis, label_id label)
{
    return analysis->query.has_full_names ? label_get(&analysis->labels, label)->name
                                          : label_short_name(&analysis->labels, label);
}
