#include "analysis/reports/flame.h"

#include "analysis/accounts/comparison.h"
#include "flame_shading.h"
#include "model/names/names.h"

#include <string.h>

static void place_boxes(struct flame *flame, const struct result *result,
                        const struct listing *listing)
{
    struct weights *weights = result_weights(result, result->metric);
    ARRAY(int64_t) next_start = { 0 }; /* by level, under the latest box of the level above */
    ARRAY_PUSH(next_start, 0);
    flame->width = tree_weight(result->tree, weights, result->top).magnitude;

    ARRAY_EACH (row, listing->rows) {
        struct flame_box box = {
            .node = row->node,
            .level = row->depth,
            .start = next_start.items[row->depth],
            .width = tree_weight(result->tree, weights, row->node).magnitude,
            .shade = SHADE_NEUTRAL,
        };
        if (box.width == 0)
            continue;
        next_start.items[box.level] += box.width;
        next_start.count = box.level + 1;
        ARRAY_PUSH(next_start, box.start);
        ARRAY_PUSH(flame->boxes, box);
        flame->levels = MAX(flame->levels, box.level + 1);
    }
    ARRAY_FREE(next_start);
}

bool flame_make(struct flame *flame, const struct result *result, struct listing_limits limits,
                struct progress *progress, struct error *error)
{
    struct listing listing;
    bool is_complete = listing_make(&listing, result, limits, progress, error);
    *flame = (struct flame){ .pruned = listing.pruned, .pruned_branches = listing.pruned_branches };
    place_boxes(flame, result, &listing);
    listing_free(&listing);

    flame_paint(flame, result);
    return is_complete;
}

void flame_free(struct flame *flame)
{
    ARRAY_FREE(flame->boxes);
    ARRAY_EACH (key, flame->legend)
        free(key->meaning);
    ARRAY_FREE(flame->legend);
}

double flame_scale(const struct flame *flame, int64_t place, double extent)
{
    return (double)place * extent / (double)MAX(flame->width, 1);
}

struct span flame_caption(const char *name, size_t room)
{
    if (strlen(name) <= room)
        return span_of(name);

    /* Unnamed functions differ in their offsets, and the colour tells the module. */
    const char *offset = strstr(name, "+0x");
    if (offset)
        return span_of(offset);

    struct span bare = name_bare(name);
    if (bare.length <= room)
        return bare;

    struct span owner = name_class(name);
    struct span member = span_between(owner.start + owner.length, bare.start + bare.length);
    bool has_owner = owner.start + owner.length < bare.start + bare.length;
    return has_owner && span_starts_with(member, "::") ? span_skip(member, 2) : bare;
}

char *flame_describe_cost(const struct result *result, node_id node)
{
    const struct unit *unit = &result_metric(result)->unit;
    int64_t total = comparison_total(result, result->metric, SIDE_CHANGE, node);
    if (!trace_base(result->trace))
        return string_format("%s, %s", format_amount(unit, total).text,
                             format_percent(total, result_whole(result)).text);

    int64_t before = comparison_total(result, result->metric, SIDE_BEFORE, node);
    return string_format("%s, from %s to %s", format_change(unit, total).text,
                         format_amount(unit, before).text,
                         format_amount(unit, before + total).text);
}
