/* Which of many address ranges hold an address. They may nest and overlap. */
#pragma once

#include "base/array.h"

struct indexed_range {
    uint64_t start, end;
    uint64_t reach; /* the highest end of this range and all before it */
    uint32_t id;
};

typedef ARRAY(struct indexed_range) range_index;

void range_index_add(range_index *index, uint64_t start, uint64_t end, uint32_t id);

/* Call between the last addition and the first search. */
void range_index_sort(range_index *index);

/* The highest id among the ranges that hold the address, or NO_ID. */
uint32_t range_index_find(const range_index *index, uint64_t address);
