#include "analysis/suspects.h"

#include "owners.h"

#include <math.h>

enum {
    EXIT_PARTS = 6,    /* the last of so many parts of a run may be clean-up */
    PLACE_BUCKETS = 6, /* few, since there may be a call path for every site */
};

#define NANOSECONDS_PER_MINUTE (60 * NANOSECONDS_PER_SECOND)

bool suspects_are_known(const struct trace *trace)
{
    return series_heap_metric(trace) != NO_ID && trace_duration(trace) > 0;
}

struct rate_period suspects_period(const struct trace *trace)
{
    if (unit_is_time(&trace_subject(trace)->axis))
        return (struct rate_period){ NANOSECONDS_PER_MINUTE, "min", "GROWTH/MIN",
                                     "bytes_per_minute" };
    return (struct rate_period){ trace_duration(trace), "run", "GROWTH/RUN", "bytes_per_run" };
}

static size_t exit_buckets(struct time_range range, instant duration)
{
    instant exit_start = MAX(duration - duration / EXIT_PARTS, range.from);
    if (exit_start >= range.to)
        return 0;
    return MIN(TREND_BUCKETS - bucket_of(range, TREND_BUCKETS, exit_start), TREND_BUCKETS / 2);
}

static struct suspect judge(const struct analysis *analysis, const struct extremes *extremes,
                            const struct owners *owners, uint32_t owner)
{
    struct suspect suspect = { .label = LABEL_NO_STACK, .source.file = "", .owner = owner };
    const struct frame *frame = owners->frames.items[owner];
    if (frame) {
        suspect.label = analysis->labels.of_function[frame->function];
        suspect.source =
            (struct source_place){ trace_text(analysis->trace, frame->file), frame->line };
    }

    struct course course;
    for (size_t i = 0; i < TREND_BUCKETS; i++) {
        course.lowest[i] = extremes->lowest[i * owners->groups.count + owner];
        course.highest[i] = suspect.levels[i] = extremes->highest[i * owners->groups.count + owner];
    }
    struct time_range range = series_range_until(analysis->range, owners->durations[owner]);
    suspect.trend = trend_of(&course, exit_buckets(range, owners->durations[owner]));

    double periods =
        (double)(range.to - range.from) / (double)suspects_period(analysis->trace).length;
    double rate = suspect.trend.growth * TREND_BUCKETS / periods;
    suspect.rate = llround(MIN(rate, (double)COST_LIMIT));
    return suspect;
}

int64_t suspect_size(const struct suspect *suspect)
{
    return suspect->trend.shape == TREND_SPIKE ? suspect->trend.highest : suspect->trend.held;
}

static int compare_suspects(const void *left_item, const void *right_item)
{
    const struct suspect *left = left_item;
    const struct suspect *right = right_item;
    int order = COMPARE(right->trend.growth, left->trend.growth);
    if (order == 0)
        order = COMPARE(suspect_size(right), suspect_size(left));
    return order != 0 ? order : COMPARE(left->owner, right->owner);
}

bool suspects_rank(const struct analysis *analysis, struct suspects *suspects,
                   struct progress *progress)
{
    *suspects = (struct suspects){ 0 };
    if (!suspects_are_known(analysis->trace))
        return true;

    struct owners owners = owners_find(analysis);
    struct extremes extremes;
    bool is_complete = series_extremes(analysis, analysis->range, TREND_BUCKETS, owners.groups,
                                       &extremes, progress);
    for (uint32_t owner = 0; is_complete && owner < owners.groups.count; owner++) {
        struct suspect suspect = judge(analysis, &extremes, &owners, owner);
        if (suspect.trend.shape != TREND_CHURN)
            ARRAY_PUSH(suspects->ranked, suspect);
        suspects->growing_count += suspect.trend.shape == TREND_GROWING;
    }
    ARRAY_SORT(suspects->ranked, compare_suspects);
    extremes_free(&extremes);
    owners_free(&owners);
    return is_complete;
}

/* One of a suspect's call paths. */
struct place {
    struct suspect *suspect;
    site_id site;
    node_id through;
};

typedef ARRAY(struct place) place_list;

/* The site's own node, where the tree has none for the function. */
static node_id innermost_node(const struct call_tree *shape, site_id site, label_id label)
{
    node_id innermost = call_tree_node_of_site(shape, site);
    for (node_id node = innermost; node != NO_ID; node = shape->parent[node])
        if (shape->label[node] == label)
            return node;
    return innermost;
}

/* Regroups the sites from owners to the places that it returns. */
static place_list group_by_place(const struct call_tree *shape, struct suspects *suspects,
                                 struct site_groups *groups)
{
    uint32_t *rank_of_owner = id_array_new(groups->count);
    for (uint32_t rank = 0; rank < suspects->ranked.count; rank++)
        rank_of_owner[suspects->ranked.items[rank].owner] = rank;

    place_list places = { 0 };
    struct id_map known = { 0 };
    for (site_id site = 0; site < shape->site_count; site++) {
        uint32_t rank =
            groups->of_site[site] == NO_ID ? NO_ID : rank_of_owner[groups->of_site[site]];
        groups->of_site[site] = NO_ID;
        if (rank == NO_ID)
            continue;

        struct suspect *suspect = &suspects->ranked.items[rank];
        node_id node = innermost_node(shape, site, suspect->label);
        uint64_t key = (uint64_t)rank << 32 | node;
        if (id_map_get(&known, key) == NO_ID) {
            id_map_set(&known, key, (uint32_t)places.count);
            ARRAY_PUSH(places, (struct place){ suspect, site, node });
        }
        groups->of_site[site] = id_map_get(&known, key);
    }
    groups->count = places.count;
    id_map_free(&known);
    free(rank_of_owner);
    return places;
}

/* How much a place does for its suspect's shape. Its height only breaks ties between floors. */
static double contribution(const struct extremes *extremes, const place_list *places, size_t place)
{
    const int64_t *lowest = extremes->lowest + place;
    int64_t floor = 0;
    int64_t height = 0;
    for (size_t bucket = 0; bucket < PLACE_BUCKETS; bucket++) {
        floor = MAX(floor, lowest[bucket * places->count]);
        height = MAX(height, extremes->highest[bucket * places->count + place]);
    }

    enum trend_shape shape = places->items[place].suspect->trend.shape;
    if (shape == TREND_SPIKE)
        return (double)height;
    double early = shape == TREND_GROWING ? (double)lowest[places->count] : 0;
    return (double)floor - early + (double)height / ((double)height + 1);
}

bool suspects_locate(const struct analysis *analysis, struct suspects *suspects,
                     struct progress *progress)
{
    if (suspects->ranked.count == 0)
        return true;

    struct owners owners = owners_find(analysis);
    place_list places = group_by_place(analysis->tree->shape, suspects, &owners.groups);
    struct extremes extremes;
    bool is_complete = series_extremes(analysis, analysis->range, PLACE_BUCKETS, owners.groups,
                                       &extremes, progress);

    double *best = NEW_ARRAY(double, suspects->ranked.count);
    for (size_t i = 0; is_complete && i < places.count; i++) {
        const struct place *place = &places.items[i];
        size_t rank = (size_t)(place->suspect - suspects->ranked.items);
        double score = contribution(&extremes, &places, i);
        if (score >= best[rank]) {
            best[rank] = score;
            place->suspect->site = place->site;
            place->suspect->through = place->through;
        }
    }
    free(best);
    extremes_free(&extremes);
    ARRAY_FREE(places);
    owners_free(&owners);
    return is_complete;
}

void suspects_free(struct suspects *suspects)
{
    ARRAY_FREE(suspects->ranked);
    suspects->growing_count = 0;
}

node_id suspect_node(const struct analysis *analysis, const struct suspect *suspect)
{
    struct tree *tree = analysis->tree;
    return tree_node_on_path(tree, tree->shape->slot_of_site[suspect->site], suspect->through,
                             NULL);
}

struct amount_text suspect_format_rate(const struct trace *trace, const struct suspect *suspect)
{
    struct amount_text rate = { "" };
    if (suspect->trend.shape == TREND_GROWING)
        snprintf(rate.text, sizeof rate.text, "%.30s/%s",
                 suspect->rate > 0 ? format_bytes(suspect->rate).text : "<1 B",
                 suspects_period(trace).symbol);
    return rate;
}
