/*
 * Heap dumps written as text, one object a line, numbered from 0 for the root. A line has a type, a
 * size and the objects referred to, each with or without a field's name:
 *
 *     root 0 cache=1
 *     Cache 16 2 next=1
 */
#pragma once

#include "analysis/engine/result.h"

/* With the default query applied. The base may be NULL. */
struct result *result_of_heaps(const char *base, const char *heap);
