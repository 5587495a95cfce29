#include "tree_draft.h"

/* A location as a tree sees it: labels from the outermost frame inwards. */
struct location_labels {
    uint32_t first;
    uint32_t count : 31;
    uint32_t restarts : 1; /* the first label is an entry, and hangs from the root */
};

static struct location_labels *label_locations(struct labels *labels,
                                               struct call_tree_options options, id_list *runs)
{
    const struct trace *trace = labels->trace;
    const label_id *lines = options.has_lines ? labels_of_lines(labels) : NULL;
    struct location_labels *labelled = NEW_ARRAY(struct location_labels, trace->locations.count);
    for (location_id id = 0; id < trace->locations.count; id++) {
        const struct location *location = &trace->locations.items[id];
        labelled[id].first = (uint32_t)runs->count;
        for (uint32_t i = location->frame_count; i-- > 0;) {
            function_id function = trace->frames.items[location->first_frame + i].function;
            if (!options.has_full_stacks && trace->functions.items[function].role == FUNCTION_ENTRY)
                labelled[id] =
                    (struct location_labels){ .first = (uint32_t)runs->count, .restarts = true };
            ARRAY_PUSH(*runs,
                       lines ? lines[location->first_frame + i] : labels->of_function[function]);
            labelled[id].count++;
        }
    }
    return labelled;
}

static node_id *merge_stacks(struct tree_draft *draft, const struct site_table *sites,
                             struct labels *labels, struct call_tree_options options)
{
    const struct trace *trace = labels->trace;
    id_list runs = { 0 };
    ARRAY_RESERVE(runs, trace->frames.count + 1);
    struct location_labels *labelled = label_locations(labels, options, &runs);

    node_id *node_of_stack = memory_resize(NULL, sites->stack_count, sizeof *node_of_stack);
    node_of_stack[EMPTY_STACK] = ROOT_NODE;
    for (stack_id id = EMPTY_STACK + 1; id < sites->stack_count; id++) {
        struct stack stack = sites->stacks[id];
        struct location_labels location = labelled[stack.location];
        node_id node = location.restarts ? ROOT_NODE : node_of_stack[stack.parent];
        for (uint32_t i = 0; i < location.count; i++)
            node = draft_child(draft, node, runs.items[location.first + i]);
        node_of_stack[id] = node;
    }
    free(labelled);
    ARRAY_FREE(runs);
    return node_of_stack;
}

/*
 * By node, the innermost frame of the user's that no allocator has called, or NO_ID. If `sort` is
 * the runtime's and `xmalloc` an allocator, parse;sort;xmalloc;grow is charged to parse, though
 * grow is the user's.
 */
static node_id *find_charges(const struct tree_draft *draft, const enum code_kind *kinds,
                             bool folds_runtime)
{
    node_id *charges = memory_resize(NULL, draft->count, sizeof *charges);
    bool *is_in_allocator = NEW_ARRAY(bool, draft->count);
    charges[ROOT_NODE] = NO_ID;
    for (node_id node = ROOT_NODE + 1; node < draft->count; node++) {
        node_id parent = draft->parent[node];
        enum code_kind kind = kinds[draft->label[node]];
        if (!folds_runtime && kind != CODE_NAMED_ALLOCATOR)
            kind = CODE_OWN;

        bool is_inside = is_in_allocator[parent] || code_is_allocator(kind);
        is_in_allocator[node] = is_inside;
        charges[node] = kind == CODE_OWN && !is_inside ? node : charges[parent];
    }
    free(is_in_allocator);
    return charges;
}

/* Returns whether any site moved. */
static bool fold(const struct tree_draft *draft, const enum code_kind *kinds, bool folds_runtime,
                 node_id *node_of_site, size_t site_count)
{
    node_id *charges = find_charges(draft, kinds, folds_runtime);
    bool has_moved = false;
    for (site_id site = 0; site < site_count; site++) {
        node_id charged = charges[node_of_site[site]];
        if (charged != NO_ID && charged != node_of_site[site]) {
            node_of_site[site] = charged;
            has_moved = true;
        }
    }
    free(charges);
    return has_moved;
}

static bool names_allocator(const enum code_kind *kinds, const struct labels *labels)
{
    for (label_id id = 0; kinds && id < labels->all.count; id++)
        if (kinds[id] == CODE_NAMED_ALLOCATOR)
            return true;
    return false;
}

struct call_tree *call_tree_build(const struct site_table *sites, struct labels *labels,
                                  struct call_tree_options options)
{
    struct tree_draft draft;
    draft_init(&draft, sites->stack_count);
    node_id *node_of_stack = merge_stacks(&draft, sites, labels, options);

    node_id *node_of_site = memory_resize(NULL, sites->count, sizeof *node_of_site);
    for (site_id site = 0; site < sites->count; site++)
        node_of_site[site] = node_of_stack[sites->items[site].stack];
    free(node_of_stack);

    if (names_allocator(options.kinds, labels))
        fold(&draft, options.kinds, false, node_of_site, sites->count);
    bool has_folded_runtime =
        options.folds_runtime && fold(&draft, options.kinds, true, node_of_site, sites->count);
    for (site_id site = 0; site < sites->count; site++) {
        function_id type = sites->items[site].type;
        if (type != NO_ID)
            node_of_site[site] = draft_child(&draft, node_of_site[site], labels->of_function[type]);
    }
    struct call_tree *tree = draft_finish(&draft, node_of_site, (uint32_t)sites->count);
    tree->has_folded_runtime = has_folded_runtime;
    return tree;
}

void call_tree_free(struct call_tree *tree)
{
    if (!tree)
        return;
    free(tree->parent);
    free(tree->end);
    free(tree->label);
    free(tree->first_slot);
    free(tree->node_of_slot);
    free(tree->slot_of_site);
    free(tree);
}
