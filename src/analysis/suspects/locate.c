/* Finding the call path that does most for each suspect's trend. */
#include "analysis/suspects/suspects.h"

#include "owners.h"

enum {
    CANDIDATE_BUCKETS = 6 /* few, since there may be a call path for every site */
};

/* One of a suspect's call paths. */
struct candidate {
    struct suspect *suspect;
    site_id site;
    node_id through;
};

typedef ARRAY(struct candidate) candidate_list;

/* Groups the sites by the candidates returned. The suspect `only`, if any, gets one a site. */
static candidate_list group_by_candidate(const struct call_tree *shape, struct suspects *suspects,
                                         uint32_t only, struct site_groups *groups)
{
    uint32_t *rank_of_owner = id_array_new(suspects->owners.count);
    for (uint32_t rank = 0; rank < suspects->ranked.count; rank++)
        rank_of_owner[suspects->ranked.items[rank].owner] = rank;

    groups->of_site = id_array_new(shape->site_count);
    candidate_list candidates = { 0 };
    struct id_map known = { 0 };
    for (site_id site = 0; site < shape->site_count; site++) {
        uint32_t owner = suspects->owners.of_site[site];
        uint32_t rank = owner == NO_ID ? NO_ID : rank_of_owner[owner];
        if (rank == NO_ID || (only != NO_ID && rank != only))
            continue;

        struct suspect *suspect = &suspects->ranked.items[rank];
        node_id node = owner_node(shape, site, suspect->label);
        if (suspect->partner_count > 0 && shape->label[node] != suspect->label)
            continue;
        groups->of_site[site] =
            id_map_row(&known, (uint64_t)rank << 32 | (only == NO_ID ? node : site));
        if (groups->of_site[site] == candidates.count)
            ARRAY_PUSH(candidates, (struct candidate){ suspect, site, node });
    }
    groups->count = candidates.count;
    id_map_free(&known);
    free(rank_of_owner);
    return candidates;
}

/* How much a candidate does for its suspect's shape. Its height only breaks ties between floors. */
static double contribution(const struct series_request *extremes, const candidate_list *candidates,
                           size_t candidate)
{
    const int64_t *lowest = extremes->lowest + candidate;
    int64_t floor = 0;
    int64_t height = 0;
    int64_t earlier_height = 0;
    for (size_t bucket = 0; bucket < CANDIDATE_BUCKETS; bucket++) {
        floor = MAX(floor, lowest[bucket * candidates->count]);
        earlier_height = height;
        height = MAX(height, extremes->values[bucket * candidates->count + candidate]);
    }

    enum trend_shape shape = candidates->items[candidate].suspect->trend.shape;
    if (shape == TREND_SPIKE)
        return (double)height;
    double score = (double)floor + (double)height / ((double)height + 1);
    if (shape == TREND_GROWING)
        score += (double)(height - earlier_height) - (double)lowest[candidates->count];
    return score;
}

/* Returns how many candidates held anything. */
static size_t locate(const struct result *result, struct suspects *suspects, uint32_t only,
                     struct progress *progress)
{
    struct site_groups groups;
    candidate_list candidates = group_by_candidate(result->tree->shape, suspects, only, &groups);
    struct series_request extremes = {
        .metric = series_heap_metric(result->trace),
        .bucket_count = CANDIDATE_BUCKETS,
        .group_of_site = groups.of_site,
        .group_count = groups.count,
        .values = NEW_ARRAY(int64_t, CANDIDATE_BUCKETS * groups.count),
        .lowest = NEW_ARRAY(int64_t, CANDIDATE_BUCKETS * groups.count),
    };
    /* Each file's buckets end with that file, so that its end does not look like a plateau. */
    ARRAY_EACH (recording, result->trace->recordings) {
        extremes.range = series_range_until(result->range, recording->duration);
        series_of_recording(recording, &extremes, progress);
    }
    bool is_complete = !progress_is_cancelled(progress);

    size_t holding_count = 0;
    double *best = NEW_ARRAY(double, suspects->ranked.count);
    for (size_t i = 0; is_complete && i < candidates.count; i++) {
        const struct candidate *candidate = &candidates.items[i];
        size_t rank = (size_t)(candidate->suspect - suspects->ranked.items);
        double score = contribution(&extremes, &candidates, i);
        holding_count += score != 0;
        if (score >= best[rank]) {
            best[rank] = score;
            candidate->suspect->site = candidate->site;
            candidate->suspect->through = candidate->through;
        }
    }
    free(best);
    free(extremes.values);
    free(extremes.lowest);
    ARRAY_FREE(candidates);
    free(groups.of_site);
    return holding_count;
}

bool suspects_locate(const struct result *result, struct suspects *suspects,
                     struct progress *progress)
{
    if (suspects->ranked.count > 0)
        locate(result, suspects, NO_ID, progress);
    return !progress_is_cancelled(progress);
}

bool suspect_find_stack(const struct result *result, struct suspects *suspects, size_t rank,
                        struct suspect_stack *stack, struct progress *progress)
{
    *stack =
        (struct suspect_stack){ .stack_count = locate(result, suspects, (uint32_t)rank, progress) };
    if (progress_is_cancelled(progress))
        return false;

    const struct suspect *suspect = &suspects->ranked.items[rank];
    const struct call_tree *shape = result->tree->shape;
    struct frame_walk walk = site_walk_frames(result->sites, suspect->site);
    bool has_own = false;
    for (node_id node = call_tree_node_of_site(shape, suspect->site); node != ROOT_NODE;
         node = shape->parent[node]) {
        label_id label = shape->label[node];
        struct file_line source =
            source_of_frame(result->trace, frame_of_label(&walk, result->labels, label));

        /* In a recursion, the blamed line may be further out than the function's first frame. */
        bool is_own = label == suspect->label && source.line == suspect->source.line;
        if (!has_own && (is_own || node == suspect->through))
            stack->own = stack->frames.count;
        has_own |= is_own;
        ARRAY_PUSH(stack->frames, (struct suspect_frame){ label, source });
    }
    return true;
}

node_id suspect_node(const struct result *result, const struct suspect *suspect)
{
    struct tree *tree = result->tree;
    return tree_node_on_path(tree, tree->shape->slot_of_site[suspect->site], suspect->through,
                             NULL);
}
