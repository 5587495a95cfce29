#include "analysis/accounts/untracked.h"

static const char *name_of_site(const struct trace *trace, site_id site)
{
    struct frame_walk walk = trace_walk_frames(trace, trace->sites.items[site].stack);
    return trace_text(trace, trace->functions.items[frame_walk_next(&walk)->function].name);
}

struct untracked untracked_of(const struct result *result, metric_id metric)
{
    const struct trace *trace = result->trace;
    struct untracked untracked = { 0 };
    if (!trace->metrics.items[metric].is_snapshot)
        return untracked;

    struct site_column column = result_column(result, metric);
    bool is_picked = result->top != ROOT_NODE;
    ARRAY_EACH (recording, trace->recordings) {
        for (uint32_t own = 0; own < recording->site_count; own++) {
            site_id site = recording->first_site + own;
            if (column.costs[site] == 0)
                continue;
            untracked.total += recording->is_base ? 0 : column.costs[site];
            is_picked |= result->tree->shape->slot_of_site[site] == NO_ID ||
                         column.hidden[site] & column.mask;
            if (trace_site_is_untracked(trace, site))
                untracked.row = name_of_site(trace, site);
        }
    }
    untracked.taints_visible = untracked.row && is_picked;
    return untracked;
}
