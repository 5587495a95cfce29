#include "base/array.h"

#include "base/text.h"

#include <string.h>

void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    *capacity = MAX(MAX(needed, 8), *capacity * 2);
    return memory_resize(items, *capacity, item_size);
}

uint32_t *id_array_new(size_t count)
{
    uint32_t *ids = memory_resize(NULL, count, sizeof *ids);
    return memset(ids, 0xff, count * sizeof *ids);
}

bool id_list_equals(const id_list *left, const id_list *right)
{
    return left->count == right->count &&
           (left->count == 0 ||
            memcmp(left->items, right->items, left->count * sizeof *left->items) == 0);
}

void id_list_reverse(id_list *list)
{
    for (size_t low = 0, high = list->count; low + 1 < high; low++, high--) {
        uint32_t swapped = list->items[low];
        list->items[low] = list->items[high - 1];
        list->items[high - 1] = swapped;
    }
}

void string_list_add(string_list *list, const char *text)
{
    ARRAY_PUSH(*list, string_copy(text));
}

void string_list_format(string_list *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ARRAY_PUSH(*list, string_vformat(format, arguments));
    va_end(arguments);
}

bool string_list_has(const string_list *list, const char *text)
{
    ARRAY_EACH (item, *list)
        if (strcmp(*item, text) == 0)
            return true;
    return false;
}

string_list string_list_copy(const string_list *list)
{
    string_list copy = { 0 };
    ARRAY_EACH (item, *list)
        string_list_add(&copy, *item);
    return copy;
}

char *string_list_join(const string_list *list, const char *separator)
{
    struct text_stream joined;
    FILE *out = text_stream_open(&joined);
    for (size_t i = 0; i < list->count; i++)
        fprintf(out, "%s%s", i > 0 ? separator : "", list->items[i]);
    return text_stream_close(&joined);
}

static int compare_strings(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void string_list_sort(string_list *list)
{
    ARRAY_SORT(*list, compare_strings);
}

void string_list_free(string_list *list)
{
    ARRAY_EACH (item, *list)
        free(*item);
    ARRAY_FREE(*list);
}
