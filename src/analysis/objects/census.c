/* Retained sizes of objects and of types, from the dominator tree. */
#include "../stages.h"
#include "analysis/objects.h"
#include "dominators.h"

#include <string.h>

static bool is_suppressed(const struct analysis *analysis, const struct dump *dump,
                          object_id object)
{
    uint32_t site = dump->graph->held_site.items[object];
    return site != NO_ID &&
           analysis->stages->hidden[recording_first_held_site(dump->recording) + site] &
               HIDDEN_LEAKS;
}

/* A kind of root is no instance of anything, and would head the list with all that it holds. */
static void weigh_objects(const struct analysis *analysis, struct dump *dump)
{
    const struct object_graph *graph = dump->graph;
    const struct dominators *tree = dump->dominators;
    free(dump->is_listed);
    dump->is_listed =
        object_filter_select(&analysis->stages->object_filter, analysis->trace, graph);
    for (object_id object = 0; object < graph->type.count; object++)
        dump->retained[object] = UNREACHED;

    for (rank_id rank = 0; rank < tree->count; rank++) {
        object_id object = tree->object[rank];
        int64_t size = graph->size.items[object];
        bool is_hidden = is_suppressed(analysis, dump, object);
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

static bool add_dump(struct object_census *census, const struct recording *recording,
                     const struct progress *progress)
{
    struct dominators tree;
    if (!dominators_find(&tree, recording->objects, progress))
        return false;

    struct dump dump = {
        .recording = recording,
        .graph = recording->objects,
        .dominators = NEW(struct dominators),
        .retained = NEW_ARRAY(int64_t, recording->objects->type.count),
    };
    *dump.dominators = tree;
    ARRAY_PUSH(census->dumps, dump);
    return true;
}

static struct object_census *census_new(const struct analysis *analysis,
                                        const struct progress *progress)
{
    struct object_census *census = NEW(struct object_census);
    census->label_count = analysis->labels.all.count;
    census->revision = analysis->revision;
    ARRAY_EACH (recording, analysis->trace->recordings) {
        if (recording->objects && !add_dump(census, recording, progress)) {
            census_free(census);
            return NULL;
        }
    }
    return census;
}

/* Most changes of a query, such as a transform, leave both the sites and their verdicts alone. */
static bool is_summed(const struct object_census *census, const struct analysis *analysis)
{
    return census->summed_verdicts && census->site_revision == analysis->site_revision &&
           memcmp(census->summed_verdicts, analysis->stages->hidden,
                  analysis->trace->sites.count) == 0;
}

struct object_census *census_take(struct analysis *analysis, const struct progress *progress)
{
    if (!analysis->stages->objects)
        analysis->stages->objects = census_new(analysis, progress);
    struct object_census *census = analysis->stages->objects;
    if (!census || is_summed(census, analysis))
        return census;

    free(census->summed_verdicts);
    census->summed_verdicts =
        memory_copy(analysis->stages->hidden, analysis->trace->sites.count, 1);
    census->site_revision = analysis->site_revision;
    ARRAY_EACH (dump, census->dumps) {
        free(dump->types);
        dump->types = NEW_ARRAY(struct type_amounts, census->label_count);
        weigh_objects(analysis, dump);
        sum_types(dump, &analysis->labels);
    }
    return census;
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
        dominators_free(dump->dominators);
        free(dump->dominators);
        free(dump->is_listed);
        free(dump->retained);
        free(dump->types);
        free(dump->holders);
    }
    ARRAY_FREE(census->dumps);
    free(census->summed_verdicts);
    free(census);
}
