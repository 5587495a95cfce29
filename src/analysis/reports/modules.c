/*
 * A stack counts once for each module, however often it enters it. So each stack gets a set of
 * marks, each of which says that it has a named, or an unnamed, frame in some module. Sets are few,
 * and are chains: a mark, and the set that it was added to.
 */
#include "analysis/reports/modules.h"

#include "../engine/stages.h"
#include "model/names/runtime.h"
#include "model/naming/call_site.h"

#include <string.h>

typedef uint32_t mark_id; /* twice the module's index, plus one for a frame without a name */
typedef uint32_t set_id;

enum {
    UNKNOWN_SET,
    EMPTY_SET,
};

struct mark_set {
    set_id earlier;
    mark_id mark;
};

/* What no query changes. A site gets its set once it has a cost, which most never do. */
struct passages {
    ARRAY(struct module) modules;
    ARRAY(struct mark_set) sets;
    struct id_map extensions; /* from a set and a mark to a set */
    mark_id *mark_of_location;
    set_id *set_of_site;
};

/* The stacks on the way to some sites. They are too many to keep. */
struct tracing {
    set_id *set_of_stack;
    id_list unknown;
};

static void free_passages(void *value)
{
    struct passages *passages = value;
    ARRAY_FREE(passages->modules);
    ARRAY_FREE(passages->sets);
    id_map_free(&passages->extensions);
    free(passages->mark_of_location);
    free(passages->set_of_site);
    free(passages);
}

static string_id build_id_of(const struct mapping *mapping)
{
    bool has_fitting_file = mapping->outcome.evidence != EVIDENCE_NONE;
    return mapping->build_id == NO_STRING && has_fitting_file ? mapping->outcome.build_id
                                                              : mapping->build_id;
}

static mark_id mark_location(struct passages *passages, struct id_map *index,
                             const struct trace *trace, const struct location *location)
{
    struct frame frame = { .function = trace->frames.items[location->first_frame].function };
    const struct function *function = &trace->functions.items[frame.function];
    const struct mapping *mapping =
        location->mapping == NO_ID ? NULL : &trace->mappings.items[location->mapping];
    string_id path = mapping ? mapping->path : function->module;
    string_id build_id = mapping ? build_id_of(mapping) : NO_STRING;
    uint64_t key = hash_mix(hash_pair(path, build_id), mapping ? mapping->outcome.origin : 0);

    uint32_t row = id_map_row(index, key);
    if (row == passages->modules.count)
        ARRAY_PUSH(passages->modules, (struct module){ .path = trace_text(trace, path),
                                                       .build_id = trace_text(trace, build_id) });
    struct module *module = &passages->modules.items[row];
    module->mapping = module->mapping ? module->mapping : mapping;
    module->has_named |= !function_is_nameless(function);
    if (function_is_nameless(function) && !module->has_unnamed) {
        module->has_unnamed = true;
        module->is_runtime = function_is_runtime(trace, &frame);
    }
    return 2 * row + function_is_nameless(function);
}

static bool has_mark(const struct passages *passages, set_id set, mark_id mark)
{
    for (; set != EMPTY_SET; set = passages->sets.items[set].earlier)
        if (passages->sets.items[set].mark == mark)
            return true;
    return false;
}

static set_id add_mark(struct passages *passages, set_id set, mark_id mark)
{
    if (passages->sets.items[set].mark == mark)
        return set;

    uint64_t key = (uint64_t)set << 32 | mark;
    set_id extended = id_map_get(&passages->extensions, key);
    if (extended == NO_ID) {
        extended = has_mark(passages, set, mark) ? set : (set_id)passages->sets.count;
        if (extended != set)
            ARRAY_PUSH(passages->sets, (struct mark_set){ set, mark });
        id_map_set(&passages->extensions, key, extended);
    }
    return extended;
}

static set_id set_of_stack(struct passages *passages, struct tracing *tracing,
                           const struct stack *stacks, stack_id stack)
{
    for (; tracing->set_of_stack[stack] == UNKNOWN_SET; stack = stacks[stack].parent)
        ARRAY_PUSH(tracing->unknown, stack);

    set_id set = tracing->set_of_stack[stack];
    while (tracing->unknown.count > 0) {
        stack = tracing->unknown.items[--tracing->unknown.count];
        set = add_mark(passages, set, passages->mark_of_location[stacks[stack].location]);
        tracing->set_of_stack[stack] = set;
    }
    return set;
}

static struct passages *passages_of(const struct result *result)
{
    struct passages *passages = memo_find(result, MEMO_PASSAGES, 0);
    if (passages)
        return passages;

    const struct trace *trace = result->trace;
    const struct site_table *sites = result->sites;
    passages = NEW(struct passages);
    struct id_map index = { 0 };
    mark_id *marks = passages->mark_of_location = NEW_ARRAY(mark_id, trace->locations.count);
    bool *is_used = NEW_ARRAY(bool, trace->locations.count);
    for (stack_id id = EMPTY_STACK + 1; id < sites->stack_count; id++)
        is_used[sites->stacks[id].location] = true;
    for (location_id id = 0; id < trace->locations.count; id++)
        if (is_used[id])
            marks[id] = mark_location(passages, &index, trace, &trace->locations.items[id]);
    free(is_used);
    id_map_free(&index);

    ARRAY_EXTEND(passages->sets, EMPTY_SET + 1, (struct mark_set){ .mark = NO_ID });
    passages->set_of_site = NEW_ARRAY(set_id, sites->count);
    return memo_keep(result, MEMO_PASSAGES, 0, FROM_SITES, passages, free_passages);
}

typedef ARRAY(struct weight) weight_list;

/* By set, as far as the last that has a cost. */
static weight_list weigh_sets(const struct result *result, struct passages *passages)
{
    const slot_id *slot_of_site = result->tree->shape->slot_of_site;
    struct site_column column = result_column(result, result->metric);
    const struct site_table *sites = result->sites;
    struct tracing tracing = { .set_of_stack = NEW_ARRAY(set_id, sites->stack_count) };
    tracing.set_of_stack[EMPTY_STACK] = EMPTY_SET;

    weight_list weights = { 0 };
    for (struct id_walk site = { .set = column.costly }; id_walk_next(&site);) {
        int64_t cost = site_column_cost(column, site.id);
        if (cost == 0 || !tree_holds_slot(result->tree, result->top, slot_of_site[site.id]))
            continue;
        if (passages->set_of_site[site.id] == UNKNOWN_SET)
            passages->set_of_site[site.id] =
                set_of_stack(passages, &tracing, sites->stacks, sites->items[site.id].stack);
        set_id set = passages->set_of_site[site.id];
        ARRAY_EXTEND(weights, (size_t)set + 1, (struct weight){ 0 });
        weights.items[set].total += cost;
        weights.items[set].magnitude += amount_magnitude(cost);
    }
    free(tracing.set_of_stack);
    ARRAY_FREE(tracing.unknown);
    return weights;
}

static void credit_set(struct modules *modules, const struct passages *passages, set_id set,
                       struct weight weight)
{
    bool lacks_names = false;
    for (; set != EMPTY_SET; set = passages->sets.items[set].earlier) {
        struct mark_set link = passages->sets.items[set];
        struct module *module = &modules->ranked.items[link.mark / 2];
        if (!has_mark(passages, link.earlier, link.mark ^ 1))
            module->total += weight.total;
        if (link.mark % 2 == 1) {
            module->unnamed += weight.total;
            module->unnamed_magnitude += weight.magnitude;
            lacks_names |= module_wants_names(module);
        }
    }
    modules->magnitude += weight.magnitude;
    modules->unnamed_magnitude += lacks_names ? weight.magnitude : 0;
}

static int compare_modules(const void *one, const void *other)
{
    const struct module *left = one;
    const struct module *right = other;
    int order = COMPARE(module_wants_names(right) ? right->unnamed_magnitude : 0,
                        module_wants_names(left) ? left->unnamed_magnitude : 0);
    if (order == 0)
        order = COMPARE(amount_magnitude(right->total), amount_magnitude(left->total));
    if (order == 0)
        order = COMPARE(module_outcome(right).origin, module_outcome(left).origin);
    if (order == 0)
        order = strcmp(left->path, right->path);
    return order != 0 ? order : strcmp(left->build_id, right->build_id);
}

static void free_modules(void *value)
{
    ARRAY_FREE(((struct modules *)value)->ranked);
    free(value);
}

const struct modules *modules_of(const struct result *result)
{
    struct modules *modules = memo_find(result, MEMO_MODULES, 0);
    if (modules)
        return modules;

    struct passages *passages = passages_of(result);
    modules = NEW(struct modules);
    ARRAY_EACH (module, passages->modules)
        ARRAY_PUSH(modules->ranked, *module);
    weight_list weights = weigh_sets(result, passages);
    for (set_id set = EMPTY_SET; set < weights.count; set++)
        if (weights.items[set].magnitude != 0)
            credit_set(modules, passages, set, weights.items[set]);
    ARRAY_FREE(weights);

    /* Code outside any module is worth a row only for its cost. */
    size_t kept = 0;
    ARRAY_EACH (module, modules->ranked)
        if (*module->path || module->total != 0)
            modules->ranked.items[kept++] = *module;
    modules->ranked.count = kept;
    ARRAY_SORT(modules->ranked, compare_modules);
    return memo_keep(result, MEMO_MODULES, 0, FROM_QUERY, modules, free_modules);
}
