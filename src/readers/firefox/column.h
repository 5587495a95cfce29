/* A column of numbers and nulls, stored in the narrowest type that holds them all exactly. */
#pragma once

#include "base/array.h"

#include <math.h>

/* Holds any 64-bit address, and any double. Null is NAN. */
typedef long double cell;

enum cell_width {
    WIDTH_INT32, /* INT32_MIN is null */
    WIDTH_DOUBLE,
    WIDTH_FULL,
};

/* A zeroed column is empty. */
struct column {
    void *cells;
    size_t count;
    size_t capacity;
    enum cell_width width;
};

void column_push(struct column *column, cell value);

/* Lengthens the column to at least `count` cells, with nulls. */
void column_pad(struct column *column, size_t count);

/* Gives back the room that was kept for more cells. */
void column_trim(struct column *column);
void column_free(struct column *column);

/* Null past the end, as writers leave out cells and whole columns. */
cell column_get(const struct column *column, size_t row);

/* What column_index gives for a number that can be no row of any table. */
#define BAD_INDEX (NO_ID - 1)

/* A cell that names a row of another table; NO_ID for null and for -1. */
uint32_t column_index(const struct column *column, size_t row);
