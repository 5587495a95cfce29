#include "column.h"

static const size_t cell_sizes[] = {
    [WIDTH_INT32] = sizeof(int32_t),
    [WIDTH_DOUBLE] = sizeof(double),
    [WIDTH_FULL] = sizeof(cell),
};

static enum cell_width width_of(cell value)
{
    if (isnan(value))
        return WIDTH_INT32;
    double real = (double)value;
    if (real != value)
        return WIDTH_FULL;
    return fabs(real) <= INT32_MAX && (int32_t)real == real ? WIDTH_INT32 : WIDTH_DOUBLE;
}

static void append(struct column *column, cell value)
{
    if (column->count == column->capacity)
        column->cells = array_grow(column->cells, &column->capacity, column->count + 1,
                                   cell_sizes[column->width]);
    size_t row = column->count++;
    if (column->width == WIDTH_INT32)
        ((int32_t *)column->cells)[row] = isnan(value) ? INT32_MIN : (int32_t)(double)value;
    else if (column->width == WIDTH_DOUBLE)
        ((double *)column->cells)[row] = (double)value;
    else
        ((cell *)column->cells)[row] = value;
}

void column_push(struct column *column, cell value)
{
    enum cell_width width = width_of(value);
    if (width > column->width) {
        struct column wider = { .width = width };
        for (size_t row = 0; row < column->count; row++)
            append(&wider, column_get(column, row));
        column_free(column);
        *column = wider;
    }
    append(column, value);
}

void column_pad(struct column *column, size_t count)
{
    while (column->count < count)
        append(column, NAN);
}

void column_trim(struct column *column)
{
    if (column->count == column->capacity)
        return;
    column->cells = memory_resize(column->cells, column->count, cell_sizes[column->width]);
    column->capacity = column->count;
}

void column_free(struct column *column)
{
    free(column->cells);
    *column = (struct column){ 0 };
}

cell column_get(const struct column *column, size_t row)
{
    if (row >= column->count)
        return NAN;
    if (column->width == WIDTH_DOUBLE)
        return ((const double *)column->cells)[row];
    if (column->width == WIDTH_FULL)
        return ((const cell *)column->cells)[row];
    int32_t narrow = ((const int32_t *)column->cells)[row];
    return narrow == INT32_MIN ? NAN : (cell)narrow;
}

uint32_t column_index(const struct column *column, size_t row)
{
    double value = (double)column_get(column, row);
    if (isnan(value) || value == -1)
        return NO_ID;
    return value >= 0 && value < BAD_INDEX && (uint32_t)value == value ? (uint32_t)value
                                                                       : BAD_INDEX;
}
