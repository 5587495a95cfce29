/* Retained sizes of objects and of types, from the dominator tree. */
#include "../stages.h"
#include "analysis/objects.h"
#include "dominators.h"

static int64_t *sum_retained(const struct object_graph *graph, const struct dominators *tree)
{
    int64_t *retained = NEW_ARRAY(int64_t, graph->type.count);
    for (object_id object = 0; object < graph->type.count; object++)
        retained[object] = UNREACHED;
    for (rank_id rank = 0; rank < tree->count; rank++)
        retained[tree->object[rank]] = graph->size.items[tree->object[rank]];
    for (rank_id rank = tree->count - 1; rank > 0; rank--)
        retained[tree->object[tree->nearest[rank]]] += retained[tree->object[rank]];
    return retained;
}

/* A kind of root is no instance of anything, and would head the list with all that it holds. */
static void count_object(struct dump *dump, object_id object, const struct labels *labels,
                         bool is_nested)
{
    int64_t size = dump->graph->size.items[object];
    if (size == 0 && (dump->graph->flags.items[object] & OBJECT_PSEUDO))
        return;

    function_id type = dump->graph->type.items[object];
    struct type_amounts *amounts = &dump->types[labels->of_function[type]];
    amounts->count++;
    amounts->self += size;
    amounts->is_finalizable |= (dump->graph->flags.items[object] & OBJECT_FINALIZABLE) ||
                               labels->trace->functions.items[type].is_finalizable;
    if (!is_nested)
        amounts->retained += dump->retained[object];
}

/* Walks the dominator tree depth-first, knowing how many of each type are above. */
static void sum_types(struct dump *dump, const struct dominators *tree, const struct labels *labels)
{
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
        label_id type = labels->of_function[types[tree->object[child == NO_ID ? rank : child]]];
        if (child == NO_ID) {
            open_count[type]--;
            rank = tree->nearest[rank];
        } else {
            count_object(dump, tree->object[child], labels, open_count[type]++ > 0);
            next_child[rank] = sibling[child];
            rank = child;
        }
    }
    free(open_count);
    free(next_child);
    free(sibling);
}

static bool add_dump(struct object_census *census, const struct recording *recording,
                     const struct labels *labels, const struct progress *progress)
{
    struct dominators tree;
    if (!dominators_find(&tree, recording->objects, progress))
        return false;

    struct dump dump = {
        .recording = recording,
        .graph = recording->objects,
        .retained = sum_retained(recording->objects, &tree),
        .types = NEW_ARRAY(struct type_amounts, census->label_count),
    };
    sum_types(&dump, &tree, labels);
    dominators_free(&tree);
    ARRAY_PUSH(census->dumps, dump);
    return true;
}

struct object_census *census_take(struct analysis *analysis, const struct progress *progress)
{
    if (analysis->stages->objects)
        return analysis->stages->objects;

    struct object_census *census = NEW(struct object_census);
    census->label_count = analysis->labels.all.count;
    census->revision = analysis->revision;
    ARRAY_EACH (recording, analysis->trace->recordings) {
        if (recording->objects && !add_dump(census, recording, &analysis->labels, progress)) {
            census_free(census);
            return NULL;
        }
    }
    return analysis->stages->objects = census;
}

struct object_census *census_of(const struct analysis *analysis)
{
    return analysis->stages->objects;
}

void census_free(struct object_census *census)
{
    if (!census)
        return;

    ARRAY_EACH (dump, census->dumps) {
        free(dump->retained);
        free(dump->types);
        free(dump->holders);
    }
    ARRAY_FREE(census->dumps);
    free(census);
}
