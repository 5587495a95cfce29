/*
 * The suspects of a diff's two sides, each ranked as if alone, are paired by function. Lines move
 * between builds, so where as many grow on both sides they pair in order, and else by nearness.
 */
#include "analysis/suspects/suspects.h"

typedef ARRAY(struct suspect *) suspect_list;

/* The suspects of one function on one side, by line. */
struct lines {
    struct suspect **items;
    size_t count;
    size_t growing_count;
};

static bool grows(const struct suspect *suspect)
{
    return suspect->trend.shape == TREND_GROWING;
}

static int compare_places(const void *left_item, const void *right_item)
{
    const struct suspect *left = *(struct suspect *const *)left_item;
    const struct suspect *right = *(struct suspect *const *)right_item;
    int order = COMPARE(left->label, right->label);
    if (order == 0)
        order = COMPARE(left->source.line, right->source.line);
    if (order == 0)
        order = COMPARE(left->source.call.offset, right->source.call.offset);
    return order != 0 ? order : COMPARE(left, right);
}

static suspect_list list_by_place(struct suspects *suspects)
{
    suspect_list list = { 0 };
    ARRAY_EACH (suspect, suspects->ranked)
        ARRAY_PUSH(list, suspect);
    ARRAY_SORT(list, compare_places);
    return list;
}

/* Moves `next` past the function's suspects. */
static struct lines take_lines(const suspect_list *list, size_t *next, label_id label)
{
    while (*next < list->count && list->items[*next]->label < label)
        ++*next;
    struct lines lines = { .items = *next < list->count ? &list->items[*next] : NULL };
    for (; *next < list->count && list->items[*next]->label == label; ++*next) {
        lines.count++;
        lines.growing_count += grows(list->items[*next]);
    }
    return lines;
}

/* Both then have the base's rate. */
static void join(struct suspect *older, struct suspect *newer)
{
    older->grew_before = newer->grew_before = true;
    newer->rate_before = older->rate;
}

static void pair_in_order(struct lines older, struct lines newer)
{
    for (size_t i = 0, j = 0; i < older.count; i++) {
        if (!grows(older.items[i]))
            continue;
        while (!grows(newer.items[j]))
            j++;
        join(older.items[i], newer.items[j++]);
    }
}

static int64_t distance(const struct suspect *left, const struct suspect *right)
{
    if (left->source.call.module)
        return amount_magnitude((int64_t)(left->source.call.offset - right->source.call.offset));
    return amount_magnitude((int64_t)left->source.line - right->source.line);
}

/* Moves `at` on to the line nearest to the suspect's, and returns it. */
static struct suspect *nearest(struct lines lines, size_t *at, const struct suspect *suspect)
{
    while (*at + 1 < lines.count &&
           distance(lines.items[*at + 1], suspect) <= distance(lines.items[*at], suspect))
        ++*at;
    return lines.items[*at];
}

/* Each of a pair must be the other's nearest. */
static void pair_by_nearness(struct lines older, struct lines newer)
{
    for (size_t i = 0, there = 0, back = 0; i < older.count && newer.count > 0; i++) {
        struct suspect *partner = nearest(newer, &there, older.items[i]);
        if (grows(older.items[i]) && nearest(older, &back, partner) == older.items[i])
            join(older.items[i], partner);
    }
}

static void pair(struct suspects *base, struct suspects *suspects)
{
    suspect_list older = list_by_place(base);
    suspect_list newer = list_by_place(suspects);
    for (size_t next_older = 0, next_newer = 0; next_older < older.count;) {
        label_id label = older.items[next_older]->label;
        struct lines before = take_lines(&older, &next_older, label);
        struct lines after = take_lines(&newer, &next_newer, label);
        if (before.growing_count == after.growing_count)
            pair_in_order(before, after);
        else
            pair_by_nearness(before, after);
    }
    ARRAY_FREE(older);
    ARRAY_FREE(newer);
}

/* The base's owners follow the newer ones, so that what is gone can be located too. */
static void add_gone(const struct result *result, const struct suspects *base,
                     struct suspects *suspects)
{
    uint32_t first = (uint32_t)suspects->owners.count;
    for (site_id site = 0; site < result->sites->count; site++)
        if (base->owners.of_site[site] != NO_ID)
            suspects->owners.of_site[site] = first + base->owners.of_site[site];
    suspects->owners.count += base->owners.count;

    ARRAY_EACH (older, base->ranked)
        if (grows(older) && !older->grew_before)
            ARRAY_PUSH(suspects->ranked, (struct suspect){
                                             .label = older->label,
                                             .source = older->source,
                                             .allocator = older->allocator,
                                             .trend.shape = TREND_CHURN,
                                             .grew_before = true,
                                             .rate_before = older->rate,
                                             .owner = first + older->owner,
                                         });
}

bool suspects_compare(const struct result *result, struct suspects *suspects,
                      struct progress *progress)
{
    if (!trace_base(result->trace) || !trace_has(result->trace, HAS_LIVE_HEAP))
        return true;

    struct suspects base;
    bool is_complete = suspects_rank_base(result, &base, progress);
    if (is_complete) {
        pair(&base, suspects);
        add_gone(result, &base, suspects);
        suspects_sort(suspects);
    }
    suspects_free(&base);
    return is_complete;
}
