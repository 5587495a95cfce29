/* Lists of single objects. Each takes one pass over a dump, so that no index needs memory. */
#include "../engine/stages.h"
#include "analysis/objects/objects.h"
#include "holders.h"

static const struct dump *dump_of(const struct result *result, struct instance instance)
{
    return &retention_of(result, NULL)->dumps.items[instance.dump];
}

label_id instance_type(const struct result *result, struct instance instance)
{
    function_id type = dump_of(result, instance)->graph->type.items[instance.object];
    return result->labels->of_function[type];
}

/* Another object of the same dump, which a reference ties to this one. */
static struct instance neighbour(const struct result *result, struct instance instance,
                                 object_id object, reference_id reference)
{
    const struct dump *dump = dump_of(result, instance);
    return (struct instance){
        .retained = dump->retained[object],
        .dump = instance.dump,
        .object = object,
        .field = dump->graph->name.count > 0 ? dump->graph->name.items[reference] : NO_STRING,
    };
}

static int compare_instances(const void *left_item, const void *right_item)
{
    const struct instance *left = left_item;
    const struct instance *right = right_item;
    if (left->retained != right->retained)
        return COMPARE(right->retained, left->retained);
    if (left->dump != right->dump)
        return COMPARE(left->dump, right->dump);
    if (left->object != right->object)
        return COMPARE(left->object, right->object);
    return COMPARE(left->field, right->field);
}

static void sort_from(instance_list *list, size_t start)
{
    if (list->count > start)
        qsort(list->items + start, list->count - start, sizeof *list->items, compare_instances);
}

size_t instances_of_type(const struct result *result, label_id type, size_t limit,
                         instance_list *list)
{
    const struct retention *retention = retention_of(result, NULL);
    size_t start = list->count;
    size_t total = 0;
    int64_t to_beat = UNREACHED;
    for (uint32_t index = 0; index < retention->dumps.count; index++) {
        const struct dump *dump = &retention->dumps.items[index];
        if (dump->recording->is_base)
            continue;

        total += (size_t)dump->types[type].count;
        for (object_id object = ROOT_OBJECT + 1; object < dump->graph->type.count; object++) {
            struct instance instance = { dump->retained[object], index, object, NO_STRING, 0 };
            if (instance.retained <= to_beat || !dump->is_listed[object] ||
                instance_type(result, instance) != type)
                continue;

            ARRAY_PUSH(*list, instance);
            if (list->count - start == 2 * limit) {
                sort_from(list, start);
                list->count = start + limit;
                to_beat = ARRAY_LAST(*list).retained;
            }
        }
    }
    sort_from(list, start);
    list->count = MIN(list->count, start + limit);
    return total;
}

/* There must be one. */
static reference_id reference_between(const struct object_graph *graph, object_id holder,
                                      object_id target)
{
    reference_id reference = graph->first_reference.items[holder];
    while (graph->target.items[reference] != target)
        reference++;
    return reference;
}

static void free_holders(void *tree)
{
    holder_tree_free(tree);
    free(tree);
}

const struct holder_tree *holders_of(const struct result *result, const struct recording *recording)
{
    size_t index = (size_t)(recording - result->trace->recordings.items);
    struct holder_tree *tree = memo_find(result, MEMO_HOLDERS, index);
    if (tree)
        return tree;
    tree = NEW(struct holder_tree);
    *tree = holder_tree_of(recording->objects, NULL);
    return memo_keep(result, MEMO_HOLDERS, index, FROM_SOURCE, tree, free_holders);
}

void instance_path(const struct result *result, struct instance instance, instance_list *list)
{
    const struct dump *dump = dump_of(result, instance);
    const object_id *holders = holders_of(result, dump->recording)->holders;

    instance_list upwards = { 0 };
    for (object_id object = instance.object; object != ROOT_OBJECT; object = holders[object]) {
        reference_id reference = reference_between(dump->graph, holders[object], object);
        struct instance step = neighbour(result, instance, object, reference);
        if (upwards.count > 1 && ARRAY_LAST(upwards).field == step.field &&
            instance_type(result, ARRAY_LAST(upwards)) == instance_type(result, step))
            ARRAY_LAST(upwards).repeats++;
        else
            ARRAY_PUSH(upwards, step);
    }
    while (upwards.count > 0)
        ARRAY_PUSH(*list, upwards.items[--upwards.count]);
    ARRAY_FREE(upwards);
}

void instance_holders(const struct result *result, struct instance instance, instance_list *list)
{
    const struct dump *dump = dump_of(result, instance);
    const struct object_graph *graph = dump->graph;
    size_t start = list->count;
    for (object_id holder = 0; holder < graph->type.count; holder++) {
        const reference_id *first = &graph->first_reference.items[holder];
        for (reference_id reference = first[0]; reference < first[1]; reference++)
            if (graph->target.items[reference] == instance.object &&
                dump->retained[holder] != UNREACHED)
                ARRAY_PUSH(*list, neighbour(result, instance, holder, reference));
    }
    sort_from(list, start);
}

void instance_held(const struct result *result, struct instance instance, instance_list *list)
{
    const struct object_graph *graph = dump_of(result, instance)->graph;
    const reference_id *first = &graph->first_reference.items[instance.object];
    size_t start = list->count;
    for (reference_id reference = first[0]; reference < first[1]; reference++)
        ARRAY_PUSH(*list, neighbour(result, instance, graph->target.items[reference], reference));
    sort_from(list, start);
}
