#include "analysis/engine/engine.h"

#include "../shaping/reshape.h"
#include "analysis/time/time_range.h"
#include "analysis/tree/path.h"
#include "model/names/runtime.h"
#include "stages.h"

#include <assert.h>

/* One query on its way to a result. */
struct run {
    struct result *result;
    struct stages *stages;
    const struct query *query;
    struct time_range range; /* as asked; it may end after the trace */
    struct progress *progress;
    struct error *error;
};

static void clear_engine(void *value)
{
    struct engine *engine = value;
    assert(engine->living.count == 0);
    ARRAY_FREE(engine->living);
}

struct engine *engine_new(void)
{
    return NEW_SHARED(struct engine, clear_engine);
}

static bool choose_metric_and_range(struct run *run)
{
    struct result *result = run->result;
    struct query *query = &result->query;
    const struct trace *trace = result->trace;
    result->metric = query->metric ? trace_require_metric(trace, query->metric, run->error)
                                   : trace->default_metric;
    if (result->metric == NO_ID)
        return false;
    if (query->shaping.folding_follows_metric)
        query->shaping.folding =
            metric_is_of_memory(result_metric(result)) ? FOLDING_ON : FOLDING_OFF;

    if (query->time && time_range_effect(trace, result->metric) == RANGE_REFUSED)
        return time_require_metric(trace, result->metric, run->error);
    if (query->time && !time_range_read(trace, query->time, &run->range, run->error))
        return false;
    result->range =
        (struct time_range){ run->range.from, MIN(run->range.to, trace_duration(trace)) };
    return true;
}

static void clear_site_stage(void *value)
{
    struct site_stage *stage = value;
    rule_matcher_free(stage->matcher);
    site_table_free(&stage->table);
    interest_free(&stage->filter.interest);
}

static bool find_sites(struct run *run)
{
    const struct trace *trace = run->result->trace;
    const struct interest *interest = &run->query->shaping.interest;
    if (!object_filter_check(trace, interest, run->error))
        return false;

    struct object_filter filter = object_filter_of(trace, interest, run->range);
    ARRAY_EACH (other, run->stages->engine->living) {
        struct site_stage *known = (*other)->sites;
        if (known->table.trace == trace && object_filters_are_equal(&known->filter, &filter)) {
            interest_free(&filter.interest);
            run->stages->sites = shared_hold(known);
            return true;
        }
    }

    struct site_stage *stage = run->stages->sites = NEW_SHARED(struct site_stage, clear_site_stage);
    stage->filter = filter;
    stage->matcher = rule_matcher_new(&stage->table);
    return object_filter_make_sites(&stage->filter, trace, &stage->table, run->progress,
                                    run->error);
}

static bool find_costs(struct run *run)
{
    struct stages *stages = run->stages;
    ARRAY_EACH (other, stages->engine->living) {
        if ((*other)->sites == stages->sites &&
            time_ranges_equal((*other)->costs->range, run->range)) {
            stages->costs = shared_hold((*other)->costs);
            return true;
        }
    }
    stages->costs = site_costs_new(&stages->sites->table, run->range, run->progress);
    return stages->costs || progress_check(run->progress, run->error);
}

static bool choose_tracks(struct run *run)
{
    const struct trace *trace = run->result->trace;
    struct track_selection *tracks = &run->result->tracks;
    tracks->is_kept = NEW_ARRAY(bool, trace->tracks.count);
    if (!track_filter_select(&run->query->tracks, trace, tracks->is_kept, run->error))
        return false;
    for (track_id id = trace_subject(trace)->first_track; id < trace->tracks.count; id++)
        if (tracks->is_kept[id])
            ARRAY_PUSH(tracks->of_row, id);
    return true;
}

/*
 * Verdicts get a new stamp only if they differ from those of every living result. A leak rule
 * changes none of the other verdicts, so the charts, which come from those, stay valid.
 */
static void stamp_verdicts(struct stages *stages)
{
    STAMP_OF(stages->origin, FROM_LEAK_VERDICTS) = stamp_next();
    STAMP_OF(stages->origin, FROM_OTHER_VERDICTS) = stamp_next();
    ARRAY_EACH (living, stages->engine->living) {
        const struct stages *other = *living;
        if (other->sites != stages->sites)
            continue;
        uint8_t changed = 0;
        for (size_t site = 0, count = stages->sites->table.count; site < count; site++)
            changed |= stages->hidden[site] ^ other->hidden[site];
        if (!(changed & (HIDDEN_LEAKS | HIDDEN_TRACK)))
            STAMP_OF(stages->origin, FROM_LEAK_VERDICTS) =
                STAMP_OF(other->origin, FROM_LEAK_VERDICTS);
        if (!(changed & (HIDDEN_OTHERS | HIDDEN_TRACK)))
            STAMP_OF(stages->origin, FROM_OTHER_VERDICTS) =
                STAMP_OF(other->origin, FROM_OTHER_VERDICTS);
    }
}

static bool judge_sites(struct run *run)
{
    const struct query *query = run->query;
    struct stages *stages = run->stages;
    const struct rule_matches *matches = stages->matches =
        rule_matcher_run(stages->sites->matcher, &query->rules, run->progress, run->error);
    if (!matches)
        return false;

    rule_id shown = query->hidden_by ? rule_list_find(&query->rules, query->hidden_by) : NO_ID;
    const uint8_t *verdicts = stages->verdicts =
        shown == NO_ID ? verdicts_of_rules(matches, &query->rules)
                       : verdicts_showing_rule(matches, &query->rules, shown);

    const struct site_table *sites = &stages->sites->table;
    const class_id *class_of_site = matches->class_of_site;
    const bool *is_kept =
        track_filter_is_empty(&query->tracks) ? NULL : run->result->tracks.is_kept;
    uint8_t *hidden = stages->hidden = NEW_ARRAY(uint8_t, sites->count);
    for (size_t site = 0, count = sites->count; site < count; site++)
        hidden[site] = is_kept && !is_kept[sites->items[site].track]
                           ? HIDDEN_TRACK | HIDDEN_LEAKS | HIDDEN_OTHERS
                           : verdicts[class_of_site[site]];
    stamp_verdicts(stages);
    return true;
}

static void clear_shape_stage(void *value)
{
    struct shape_stage *stage = value;
    for (size_t i = 0; i < COUNT_OF(stage->trees); i++)
        tree_free(stage->trees[i]);
    call_tree_free(stage->calls);
    shaping_free(&stage->shaping);
}

/* The living shape that has most of the wanted transforms and no others; NULL if there is none. */
static struct shape_stage *nearest_shape(const struct stages *stages, const struct shaping *wanted)
{
    struct shape_stage *nearest = NULL;
    ARRAY_EACH (other, stages->engine->living) {
        struct shape_stage *shape = (*other)->shape;
        if ((*other)->sites == stages->sites && shaping_continues(&shape->shaping, wanted) &&
            (!nearest || shape->shaping.transforms.count > nearest->shaping.transforms.count))
            nearest = shape;
    }
    return nearest;
}

static bool find_shape(struct run *run)
{
    struct stages *stages = run->stages;
    const struct shaping *shaping = &run->query->shaping;
    struct shape_stage *nearest = nearest_shape(stages, shaping);
    if (nearest && nearest->shaping.transforms.count == shaping->transforms.count) {
        stages->shape = shared_hold(nearest);
        return true;
    }

    struct shape_stage *stage = stages->shape = NEW_SHARED(struct shape_stage, clear_shape_stage);
    stage->shaping = shaping_copy(shaping);
    stage->calls = shape_tree(&stages->sites->table, run->result->labels, shaping,
                              nearest ? nearest->calls : NULL, nearest ? &nearest->shaping : NULL,
                              run->progress, run->error);
    return stage->calls != NULL;
}

static bool find_top(struct run *run)
{
    struct result *result = run->result;
    const struct query *query = run->query;
    struct shape_stage *shape = run->stages->shape;
    struct tree **tree = &shape->trees[query->is_inverted];
    if (!*tree)
        *tree = tree_new(result->labels, shape->calls, query->is_inverted);
    result->tree = *tree;
    result->top = query->subtree ? path_parse(*tree, query->subtree, run->error) : ROOT_NODE;
    return result->top != NO_ID;
}

static void bring_to_life(struct result *result)
{
    struct stages *stages = result->stages;
    result->sites = &stages->sites->table;
    STAMP_OF(stages->origin, FROM_SOURCE) = shared_stamp(result->source);
    STAMP_OF(stages->origin, FROM_SITES) = shared_stamp(stages->sites);
    STAMP_OF(stages->origin, FROM_COSTS) = shared_stamp(stages->costs);
    STAMP_OF(stages->origin, FROM_SHAPE) = shared_stamp(stages->shape);
    STAMP_OF(stages->origin, FROM_QUERY) = result->stamp;
    assert(stages->shape->calls->site_count == result->sites->count);
    memos_inherit(stages);
    ARRAY_PUSH(stages->engine->living, stages);
}

struct result *engine_run(struct engine *engine, struct source *source, const struct query *query,
                          struct progress *progress, struct error *error)
{
    struct result *result = NEW(struct result);
    *result = (struct result){
        .stamp = stamp_next(),
        .source = shared_hold(source),
        .trace = source->trace,
        .labels = &source->labels,
        .query = query_copy(query),
        .stages = NEW(struct stages),
    };
    result->stages->engine = shared_hold(engine);

    struct run run = { result, result->stages, &result->query, WHOLE_RUN, progress, error };
    if (choose_metric_and_range(&run) && find_sites(&run) && find_costs(&run) &&
        choose_tracks(&run) && judge_sites(&run) && find_shape(&run) && find_top(&run)) {
        bring_to_life(result);
        return result;
    }
    result_free(result);
    return NULL;
}

void result_free(struct result *result)
{
    if (!result)
        return;

    struct stages *stages = result->stages;
    struct engine *engine = stages->engine;
    for (size_t i = 0; i < engine->living.count; i++)
        if (engine->living.items[i] == stages)
            engine->living.items[i] = engine->living.items[--engine->living.count];

    memos_release(stages);
    shared_release(stages->shape);
    free(stages->hidden);
    free(stages->verdicts);
    shared_release(stages->matches);
    shared_release(stages->costs);
    shared_release(stages->sites);
    shared_release(engine);
    free(stages);

    free(result->tracks.is_kept);
    ARRAY_FREE(result->tracks.of_row);
    query_free(&result->query);
    shared_release(result->source);
    free(result);
}
