/* Retained sizes of objects and of types, from the dominator tree. */
#include "../engine/stages.h"
#include "analysis/objects/objects.h"
#include "dominators.h"

static bool is_suppressed(const struct result *result, const struct dump *dump, object_id object)
{
    size_t recording = (size_t)(dump->recording - result->trace->recordings.items);
    site_id site = result->sites->held[recording].site_of_object[object];
    return site != NO_ID && result->stages->hidden[site] & HIDDEN_LEAKS;
}

/* A kind of root is no instance of anything, and would head the list with all that it holds. */
static void weigh_objects(const struct result *result, struct dump *dump)
{
    const struct object_graph *graph = dump->graph;
    const struct dominators *tree = dump->dominators;

    dump->is_listed = object_filter_select(&result->stages->sites->filter, result->trace, graph);
    for (object_id object = 0; object < graph->type.count; object++)
        dump->retained[object] = UNREACHED;

    for (rank_id rank = 0; rank < tree->count; rank++) {
        object_id object = tree->object[rank];
        int64_t size = graph->size.items[object];
        bool is_hidden = is_suppressed(result, dump, object);
        dump->retained[object] = is_hidden ? 0 : size;
        if (is_hidden || (size == 0 && (graph->flags.items[object] & OBJECT_PSEUDO)))
            dump->is_listed[object] = false;
    }
    for (rank_id rank = tree->count - 1; rank > 0; rank--)
        dump->retained[tree->object[tree->nearest[rank]]] += dump->retained[tree->object[rank]];
}

static void count_object(struct dump *dump, object_id object, label_id type, bool is_nested)
{
    struct type_amounts *amounts = &dump->types[type];
    amounts->count++;
    amounts->self += dump->graph->size.items[object];
    if (!is_nested)
        amounts->retained += dump->retained[object];
}

/* Walks the dominator tree depth-first, knowing how many listed ones of each type are above. */
static void sum_types(struct dump *dump, const struct labels *labels)
{
    const struct dominators *tree = dump->dominators;
    rank_id *next_child = id_array_new(tree->count);
    rank_id *sibling = id_array_new(tree->count);
    for (rank_id rank = tree->count - 1; rank > 0; rank--) {
        sibling[rank] = next_child[tree->nearest[rank]];
        next_child[tree->nearest[rank]] = rank;
    }

    const function_id *types = dump->graph->type.items;
    uint32_t *open_count = NEW_ARRAY(uint32_t, labels->all.count);
    for (rank_id rank = 0; rank != 0 || next_child[0] != NO_ID;) {
        rank_id child = next_child[rank];
        object_id object = tree->object[child == NO_ID ? rank : child];
        label_id type = labels->of_function[types[object]];
        if (child == NO_ID) {
            open_count[type] -= dump->is_listed[object];
            rank = tree->nearest[rank];
        } else {
            if (dump->is_listed[object])
                count_object(dump, object, type, open_count[type]++ > 0);
            next_child[rank] = sibling[child];
            rank = child;
        }
    }
    free(open_count);
    free(next_child);
    free(sibling);
}

static void free_dominators(void *dominators)
{
    dominators_free(dominators);
    free(dominators);
}

static bool lacks_dominators(const struct result *result, size_t recording)
{
    return result->trace->recordings.items[recording].objects &&
           !memo_find(result, MEMO_DOMINATORS, recording);
}

static bool find_dominators(const struct result *result, const struct progress *progress)
{
    for (size_t i = 0; i < result->trace->recordings.count; i++) {
        struct dominators found;
        if (!lacks_dominators(result, i))
            continue;
        if (!dominators_find(&found, result->trace->recordings.items[i].objects, progress))
            return false;
        memo_keep(result, MEMO_DOMINATORS, i, FROM_SOURCE, memory_copy(&found, 1, sizeof found),
                  free_dominators);
    }
    return true;
}

bool retention_is_quick(const struct result *result)
{
    for (size_t i = 0; i < result->trace->recordings.count; i++)
        if (lacks_dominators(result, i))
            return false;
    return true;
}

static void free_retention(void *value)
{
    struct retention *retention = value;
    ARRAY_EACH (dump, retention->dumps) {
        free(dump->is_listed);
        free(dump->retained);
        free(dump->types);
    }
    ARRAY_FREE(retention->dumps);
    free(retention);
}

const struct retention *retention_of(const struct result *result, const struct progress *progress)
{
    struct retention *retention = memo_find(result, MEMO_RETENTION, 0);
    if (retention || !find_dominators(result, progress))
        return retention;

    retention = NEW(struct retention);
    retention->label_count = result->labels->all.count;
    for (size_t i = 0; i < result->trace->recordings.count; i++) {
        const struct recording *recording = &result->trace->recordings.items[i];
        if (!recording->objects)
            continue;
        struct dump dump = {
            .recording = recording,
            .graph = recording->objects,
            .dominators = memo_find(result, MEMO_DOMINATORS, i),
            .retained = NEW_ARRAY(int64_t, recording->objects->type.count),
            .types = NEW_ARRAY(struct type_amounts, retention->label_count),
        };
        weigh_objects(result, &dump);
        sum_types(&dump, result->labels);
        ARRAY_PUSH(retention->dumps, dump);
    }
    return memo_keep(result, MEMO_RETENTION, 0, FROM_SITES | FROM_LEAK_VERDICTS, retention,
                     free_retention);
}
