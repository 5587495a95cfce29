#include "model/objects.h"

void object_graph_free(struct object_graph *graph)
{
    if (!graph)
        return;

    free(graph->type.items);
    free(graph->size.items);
    free(graph->address.items);
    free(graph->flags.items);
    free(graph->title.items);
    free(graph->allocated_at.items);
    free(graph->first_reference.items);
    free(graph->target.items);
    free(graph->name.items);
    free(graph->lump.items);

    free(graph);
}

struct holder_tree holder_tree_of(const struct object_graph *graph, const struct progress *progress)
{
    object_id *holders = id_array_new(graph->type.count);
    id_list queue = { 0 };
    id_list passing = { 0 };
    ARRAY_PUSH(queue, ROOT_OBJECT);
    for (size_t next = 0; next < queue.count && !progress_is_cancelled(progress); next++) {
        object_id holder = queue.items[next];
        const reference_id *first = &graph->first_reference.items[holder];
        for (reference_id reference = first[0]; reference < first[1]; reference++) {
            object_id target = graph->target.items[reference];
            if (target == ROOT_OBJECT || holders[target] != NO_ID)
                continue;
            holders[target] = holder;
            id_list *list = graph->flags.items[target] & OBJECT_PASSING ? &passing : &queue;
            ARRAY_PUSH(*list, target);
        }
        if (next + 1 == queue.count) {
            ARRAY_EACH (object, passing)
                ARRAY_PUSH(queue, *object);
            passing.count = 0;
        }
    }
    ARRAY_FREE(passing);
    return (struct holder_tree){ holders, queue };
}

void holder_tree_free(struct holder_tree *tree)
{
    free(tree->holders);
    ARRAY_FREE(tree->order);
}

object_id *object_graph_holders(const struct object_graph *graph)
{
    struct holder_tree tree = holder_tree_of(graph, NULL);
    ARRAY_FREE(tree.order);
    return tree.holders;
}
