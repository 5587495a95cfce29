#include "range_index.h"

void range_index_add(range_index *index, uint64_t start, uint64_t end, uint32_t id)
{
    ARRAY_PUSH(*index, (struct indexed_range){ .start = start, .end = end, .id = id });
}

static int compare_starts(const void *left_range, const void *right_range)
{
    const struct indexed_range *left = left_range;
    const struct indexed_range *right = right_range;
    return COMPARE(left->start, right->start);
}

void range_index_sort(range_index *index)
{
    ARRAY_SORT(*index, compare_starts);
    uint64_t reach = 0;
    ARRAY_EACH (range, *index)
        range->reach = reach = MAX(reach, range->end);
}

uint32_t range_index_find(const range_index *index, uint64_t address)
{
    size_t started = 0;
    for (size_t limit = index->count; started < limit;) {
        size_t middle = started + (limit - started) / 2;
        if (index->items[middle].start <= address)
            started = middle + 1;
        else
            limit = middle;
    }

    uint32_t found = NO_ID;
    while (started > 0 && index->items[started - 1].reach > address) {
        const struct indexed_range *range = &index->items[--started];
        if (range->end > address && (found == NO_ID || range->id > found))
            found = range->id;
    }
    return found;
}
