#include "analysis/reports/sizes.h"

#include "../engine/stages.h"
#include "analysis/time/series.h"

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

static void list_recording(const struct recording *recording, struct time_range range,
                           size_counts *counts, struct progress *progress)
{
    size_t first = counts->count;
    ARRAY_EACH (log, recording->logs)
        if ((*log)->ops->list_sizes)
            (*log)->ops->list_sizes(*log, range, counts, progress);
    for (size_t i = first; i < counts->count; i++)
        counts->items[i].site += recording->first_site;
}

static void free_counts(void *value)
{
    size_counts *counts = value;
    ARRAY_FREE(*counts);
    free(counts);
}

/* Every size that each site allocated in the range. NULL when cancelled. */
static const size_counts *counts_of(const struct result *result, struct progress *progress)
{
    size_counts *counts = memo_find(result, MEMO_SIZE_COUNTS, 0);
    if (counts)
        return counts;

    counts = NEW(size_counts);
    ARRAY_EACH (recording, result->trace->recordings)
        if (!recording->is_base)
            list_recording(recording, result->range, counts, progress);
    if (!progress_is_cancelled(progress))
        return memo_keep(result, MEMO_SIZE_COUNTS, 0, FROM_COSTS, counts, free_counts);
    free_counts(counts);
    return NULL;
}

bool sizes_of_node(const struct result *result, node_id node, struct size_histogram *histogram,
                   struct progress *progress)
{
    const size_counts *counts = counts_of(result, progress);
    if (!counts)
        return false;

    *histogram = (struct size_histogram){ 0 };
    struct site_groups groups = site_groups_of_nodes(result, &node, 1);
    ARRAY_EACH (entry, *counts) {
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

size_tallies sizes_exact(const struct result *result)
{
    const size_counts *counts = counts_of(result, NULL);
    size_tallies tallies = { 0 };
    struct id_map tally_of_size = { 0 };
    struct site_groups groups = site_groups_of_nodes(result, &result->top, 1);
    ARRAY_EACH (entry, *counts) {
        if (groups.of_site[entry->site] == NO_ID)
            continue;
        uint32_t id = id_map_row(&tally_of_size, (uint64_t)entry->size);
        if (id == tallies.count)
            ARRAY_PUSH(tallies, (struct size_tally){ .size = entry->size });
        tallies.items[id].count += entry->count;
    }
    free(groups.of_site);
    id_map_free(&tally_of_size);
    ARRAY_SORT(tallies, compare_tallies);
    return tallies;
}
