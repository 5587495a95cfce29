/* Growable arrays. A zeroed one is empty; growing one invalidates pointers into it. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* Rows of every table are addressed by 32-bit ids; this one means "no row". */
#define NO_ID UINT32_MAX

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

#define ARRAY_RESERVE(array, needed)                                                               \
    do {                                                                                           \
        if ((needed) > (array).capacity)                                                           \
            (array).items =                                                                        \
                array_grow((array).items, &(array).capacity, needed, sizeof *(array).items);       \
    } while (0)

#define ARRAY_PUSH(array, ...)                                                                     \
    do {                                                                                           \
        ARRAY_RESERVE(array, (array).count + 1);                                                   \
        (array).items[(array).count] = (__VA_ARGS__);                                              \
        (array).count++;                                                                           \
    } while (0)

/* Lengthens the array to at least `needed` items, the new ones being `filler`. */
#define ARRAY_EXTEND(array, needed, filler)                                                        \
    do {                                                                                           \
        ARRAY_RESERVE(array, needed);                                                              \
        for (size_t added = (array).count; added < (needed); added++)                              \
            (array).items[added] = (filler);                                                       \
        (array).count = MAX((array).count, needed);                                                \
    } while (0)

/* After a struct was copied, gives one of its arrays items of its own. */
#define ARRAY_UNSHARE(array)                                                                       \
    do {                                                                                           \
        (array).capacity = (array).count;                                                          \
        (array).items = (array).count == 0                                                         \
                            ? NULL                                                                 \
                            : memory_copy((array).items, (array).count, sizeof *(array).items);    \
    } while (0)

#define ARRAY_LAST(array) ((array).items[(array).count - 1])

#define ARRAY_SORT(array, compare)                                                                 \
    do {                                                                                           \
        if ((array).count > 1)                                                                     \
            qsort((array).items, (array).count, sizeof *(array).items, compare);                   \
    } while (0)

#define ARRAY_FREE(array)                                                                          \
    do {                                                                                           \
        free((array).items);                                                                       \
        (array).items = NULL;                                                                      \
        (array).count = (array).capacity = 0;                                                      \
    } while (0)

/* Loops with `item` pointing at each element in turn. The array must not grow meanwhile. */
#define ARRAY_EACH(item, array)                                                                    \
    for (__typeof__(*(array).items) *item = (array).items;                                         \
         item && item != (array).items + (array).count; item++)

/* Three-way comparison for sort callbacks. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef ARRAY(uint32_t) id_list;

/* Owns its strings. */
typedef ARRAY(char *) string_list;

void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
    __attribute__((returns_nonnull));

/* An array of `count` ids, all NO_ID. */
uint32_t *id_array_new(size_t count);

bool id_list_equals(const id_list *left, const id_list *right);
void id_list_reverse(id_list *list);

void string_list_add(string_list *list, const char *text);
void string_list_format(string_list *list, const char *format, ...) PRINTF_LIKE(2, 3);
bool string_list_has(const string_list *list, const char *text);
string_list string_list_copy(const string_list *list);
char *string_list_join(const string_list *list, const char *separator);
void string_list_sort(string_list *list);
void string_list_free(string_list *list);
