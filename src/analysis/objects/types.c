/* The table of types, over all the dumps of a trace. */
#include "analysis/objects/objects.h"
#include "analysis/reports/functions.h"

#include <string.h>

struct sortable_type {
    int64_t key;
    const char *name;
    struct type_row row;
};

static int compare_types(const void *left_item, const void *right_item)
{
    const struct sortable_type *left = left_item;
    const struct sortable_type *right = right_item;
    if (left->key != right->key)
        return COMPARE(right->key, left->key);
    int by_name = strcmp(left->name, right->name);
    return by_name != 0 ? by_name : COMPARE(left->row.label, right->row.label);
}

static int64_t sort_key(struct type_amounts amounts, enum type_order order)
{
    const int64_t keys[] = {
        [TYPES_BY_RETAINED] = amounts.retained,
        [TYPES_BY_SELF] = amounts.self,
        [TYPES_BY_COUNT] = amounts.count,
        [TYPES_BY_NAME] = 0,
    };
    return amount_magnitude(keys[order]);
}

static struct type_row sum_dumps(const struct retention *retention, label_id label)
{
    struct type_row row = { .label = label };
    ARRAY_EACH (dump, retention->dumps) {
        struct type_amounts amounts = dump->types[label];
        int sign = dump->recording->is_base ? -1 : 1;
        row.amounts.count += sign * amounts.count;
        row.amounts.self += sign * amounts.self;
        row.amounts.retained += sign * amounts.retained;
        if (dump->recording->is_base)
            row.before += amounts.retained;
    }
    return row;
}

type_rows types_list(const struct result *result, enum type_order order)
{
    const struct retention *retention = retention_of(result, NULL);
    ARRAY(struct sortable_type) types = { 0 };
    for (label_id label = 0; label < retention->label_count; label++) {
        struct type_row row = sum_dumps(retention, label);
        const char *name = label_get(result->labels, label)->name;
        if (row.amounts.count != 0 || row.amounts.self != 0 || row.amounts.retained != 0)
            ARRAY_PUSH(types, (struct sortable_type){ sort_key(row.amounts, order), name, row });
    }
    ARRAY_SORT(types, compare_types);

    type_rows rows = { 0 };
    ARRAY_EACH (type, types)
        ARRAY_PUSH(rows, type->row);
    ARRAY_FREE(types);
    return rows;
}

/* Lumping by signature gives one type many labels in the tree, all of its name. */
node_id type_heaviest_node(const struct result *result, label_id type,
                           const struct progress *progress)
{
    function_rows rows = functions_list(result, BY_SELF, NULL);
    const char *name = label_get(result->labels, type)->name;
    node_id node = NO_ID;
    for (size_t i = 0; i < rows.count && node == NO_ID; i++)
        if (strcmp(label_get(result->labels, rows.items[i].label)->name, name) == 0)
            node = function_heaviest_node(result, rows.items[i].label, progress);
    ARRAY_FREE(rows);
    return node;
}
