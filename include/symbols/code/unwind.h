/* The bounds of functions without names, from the unwind tables, which `strip` keeps. */
#pragma once

#include "symbols/code/image.h"

struct code_range {
    uint64_t start;
    uint64_t size;
};

/* The range of the FDE that holds the address. False in a gap, or without a usable table. */
bool unwind_range_at(const struct code_image *image, uint64_t address, struct code_range *range);
