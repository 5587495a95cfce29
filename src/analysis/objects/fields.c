/*
 * Which field accounts for most of a row of the retention tree. An object opens a row if its holder
 * lies in a row above. It then brings all that it holds, and that goes to the field that leads to
 * it.
 *
 *     App ─cache─▶ Map 8 ─▶ Text 90        the row App;Map has 100, of which `cache` brings 98
 *       └──flags─▶ Map 2
 */
#include "../engine/stages.h"
#include "analysis/objects/objects.h"
#include "holders.h"

#include <ctype.h>
#include <inttypes.h>

struct field_sums {
    struct id_map rows; /* numbers each pair of a node and a field */
    ARRAY(struct field_sum {
        node_id node;
        string_id field;
        int64_t amount;
    })
    sums;
};

/* By object. */
struct openers {
    node_id *node;     /* its row, if it opens one */
    object_id *opener; /* the nearest on its path that opens a row, itself included */
    object_id *above;  /* for one that opens a row, the opener before it */
    int64_t *brought;
};

static void free_openers(struct openers *openers)
{
    free(openers->node);
    free(openers->opener);
    free(openers->above);
    free(openers->brought);
}

static struct openers find_openers(const struct result *result, size_t recording)
{
    const struct call_tree *shape = result->tree->shape;
    const struct recording *file = &result->trace->recordings.items[recording];
    const struct object_graph *graph = file->objects;
    const struct holder_tree *tree = holders_of(result, file);
    const site_id *site_of_object = result->sites->held[recording].site_of_object;
    struct site_column column = result_column(result, result->metric);

    size_t count = graph->type.count;
    struct openers all = { NEW_ARRAY(node_id, count), NEW_ARRAY(object_id, count),
                           NEW_ARRAY(object_id, count), NEW_ARRAY(int64_t, count) };
    for (size_t i = 1; i < tree->order.count; i++) {
        object_id object = tree->order.items[i];
        object_id opener = all.opener[object] = all.opener[tree->holders[object]];
        site_id site = site_of_object[object];
        node_id node = site == NO_ID ? NO_ID : call_tree_node_of_site(shape, site);
        if (node == NO_ID)
            continue;

        /* A repeated block of holders falls back to an earlier row. */
        while (node < all.node[opener] || node >= shape->end[all.node[opener]])
            opener = all.above[opener];
        if (node != all.node[opener]) {
            all.node[object] = node;
            all.above[object] = opener;
            opener = object;
        }
        all.opener[object] = opener;
        if (site_column_cost(column, site) != 0)
            all.brought[opener] +=
                file->is_base ? -graph->size.items[object] : graph->size.items[object];
    }
    for (size_t i = tree->order.count; i-- > 1;) {
        object_id object = tree->order.items[i];
        if (all.opener[object] == object)
            all.brought[all.above[object]] += all.brought[object];
    }
    return all;
}

/* Elements, and the numbered slots of an engine's tables, tell nothing. */
static bool is_telling(const struct trace *trace, uint32_t field)
{
    return field != NO_STRING && !(field & ELEMENT_NAME) &&
           !isdigit((unsigned char)*trace_text(trace, field));
}

static void add_dump(const struct result *result, size_t recording, struct field_sums *sums)
{
    const struct recording *file = &result->trace->recordings.items[recording];
    const struct object_graph *graph = file->objects;
    const object_id *holders = holders_of(result, file)->holders;
    struct openers all = find_openers(result, recording);
    for (object_id holder = 0; holder < graph->type.count; holder++) {
        const reference_id *first = &graph->first_reference.items[holder];
        for (reference_id reference = first[0]; reference < first[1]; reference++) {
            object_id object = graph->target.items[reference];
            string_id field = graph->name.items[reference];
            node_id node = all.node[object];
            if (holders[object] != holder || all.brought[object] == 0 ||
                !is_telling(result->trace, field) ||
                result->tree->shape->label[node] !=
                    result->labels->of_function[graph->type.items[object]])
                continue;

            uint32_t row = id_map_row(&sums->rows, (uint64_t)node << 32 | field);
            if (row == sums->sums.count)
                ARRAY_PUSH(sums->sums, (struct field_sum){ node, field, 0 });
            sums->sums.items[row].amount += all.brought[object];
            all.brought[object] = 0; /* a second reference from the same holder brings nothing */
        }
    }
    free_openers(&all);
}

/* By node. In a diff, the field that does most in the direction of the row's change. */
static string_id *find_fields(const struct result *result)
{
    struct field_sums sums = { 0 };
    for (size_t i = 0; i < result->trace->recordings.count; i++) {
        const struct object_graph *graph = result->trace->recordings.items[i].objects;
        if (graph && graph->name.count > 0)
            add_dump(result, i, &sums);
    }

    uint32_t count = result->tree->shape->node_count;
    const struct weights *weights = result_weights(result, result->metric);
    string_id *fields = NEW_ARRAY(string_id, count);
    int64_t *best = NEW_ARRAY(int64_t, count);
    ARRAY_EACH (sum, sums.sums) {
        int64_t total = weights_of_subtree(weights, sum->node).total;
        int64_t part = total < 0 ? -sum->amount : sum->amount;
        if (total != 0 && part > amount_magnitude(total) / 2 && part > best[sum->node]) {
            best[sum->node] = part;
            fields[sum->node] = sum->field;
        }
    }
    free(best);
    id_map_free(&sums.rows);
    ARRAY_FREE(sums.sums);
    return fields;
}

const char *node_field(const struct result *result, node_id node)
{
    if (!trace_has(result->trace, HAS_OBJECTS) || result->tree->inverted ||
        result->metric != trace_held_metric(result->trace))
        return "";

    const string_id *fields = memo_find(result, MEMO_FIELDS, 0);
    if (!fields)
        fields =
            memo_keep(result, MEMO_FIELDS, 0, inputs_of_weights(result_metric(result)) | FROM_SHAPE,
                      find_fields(result), free);
    return trace_text(result->trace, fields[node]);
}

char *field_format(const struct trace *trace, uint32_t field)
{
    return field & ELEMENT_NAME ? string_format("[%" PRIu32 "]", field & ~ELEMENT_NAME)
                                : string_copy(trace_text(trace, field));
}
