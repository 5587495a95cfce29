#include "analysis/sizes.h"

#include "analysis/series.h"
#include "stages.h"

enum {
    FIRST_BIN_BITS = 3
};

int64_t size_bin_smallest(size_t bin)
{
    return bin == 0 ? 0 : size_bin_largest(bin - 1) + 1;
}

int64_t size_bin_largest(size_t bin)
{
    return INT64_C(1) << (bin + FIRST_BIN_BITS);
}

static size_t bin_of(int64_t size)
{
    if (size <= size_bin_largest(0))
        return 0;
    return (size_t)(64 - __builtin_clzll((uint64_t)size - 1) - FIRST_BIN_BITS);
}

bool sizes_are_known(const struct trace *trace)
{
    ARRAY_EACH (recording, trace->recordings)
        ARRAY_EACH (log, recording->logs)
            if ((*log)->ops->list_sizes)
                return true;
    return false;
}

static void list_recording(const struct recording *recording, struct size_census *census,
                           struct progress *progress)
{
    size_t first = census->counts.count;
    ARRAY_EACH (log, recording->logs)
        if ((*log)->ops->list_sizes)
            (*log)->ops->list_sizes(*log, census->range, &census->counts, progress);
    for (size_t i = first; i < census->counts.count; i++)
        census->counts.items[i].site += recording->first_site;
}

static bool take_census(struct analysis *analysis, struct progress *progress)
{
    struct size_census *census = &analysis->stages->sizes;
    struct time_range range = analysis->range;
    if (census->is_complete && census->range.from == range.from && census->range.to == range.to)
        return true;

    census->range = range;
    census->counts.count = 0;
    ARRAY_EACH (recording, analysis->trace->recordings)
        if (!recording->is_base)
            list_recording(recording, census, progress);
    return census->is_complete = !progress_is_cancelled(progress);
}

bool sizes_of_node(struct analysis *analysis, node_id node, struct size_histogram *histogram,
                   struct progress *progress)
{
    if (!take_census(analysis, progress))
        return false;

    *histogram = (struct size_histogram){ 0 };
    struct site_groups groups = site_groups_of_nodes(analysis, &node, 1);
    ARRAY_EACH (entry, analysis->stages->sizes.counts) {
        if (groups.of_site[entry->site] == NO_ID)
            continue;
        struct size_bin *bin = &histogram->bins[bin_of(entry->size)];
        bin->count += entry->count;
        bin->bytes += entry->count * entry->size;
    }
    free(groups.of_site);

    for (size_t bin = 0; bin < SIZE_BINS; bin++) {
        if (histogram->bins[bin].count == 0)
            continue;
        if (histogram->end == 0)
            histogram->first = bin;
        histogram->end = bin + 1;
        histogram->total.count += histogram->bins[bin].count;
        histogram->total.bytes += histogram->bins[bin].bytes;
    }
    return true;
}

static int compare_tallies(const void *left, const void *right)
{
    return COMPARE(((const struct size_tally *)left)->size,
                   ((const struct size_tally *)right)->size);
}

size_tallies sizes_exact(struct analysis *analysis)
{
    take_census(analysis, NULL);
    size_tallies tallies = { 0 };
    struct id_map tally_of_size = { 0 };
    struct site_groups groups = site_groups_of_nodes(analysis, &analysis->top, 1);
    ARRAY_EACH (entry, analysis->stages->sizes.counts) {
        if (groups.of_site[entry->site] == NO_ID)
            continue;
        uint32_t id = id_map_get(&tally_of_size, (uint64_t)entry->size);
        if (id == NO_ID) {
            id_map_set(&tally_of_size, (uint64_t)entry->size, (uint32_t)tallies.count);
            ARRAY_PUSH(tallies, (struct size_tally){ entry->size, entry->count });
        } else {
            tallies.items[id].count += entry->count;
        }
    }
    free(groups.of_site);
    id_map_free(&tally_of_size);
    ARRAY_SORT(tallies, compare_tallies);
    return tallies;
}
