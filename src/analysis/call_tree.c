#include "tree_draft.h"

#include "model/runtime.h"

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

static node_id *merge_stacks(struct tree_draft *draft, struct labels *labels,
                             struct call_tree_options options)
{
    const struct trace *trace = labels->trace;
    id_list runs = { 0 };
    ARRAY_RESERVE(runs, trace->frames.count + 1);
    struct location_labels *labelled = label_locations(labels, options, &runs);

    node_id *node_of_stack = memory_resize(NULL, trace->stacks.count, sizeof *node_of_stack);
    node_of_stack[EMPTY_STACK] = ROOT_NODE;
    for (stack_id id = EMPTY_STACK + 1; id < trace->stacks.count; id++) {
        struct stack stack = trace->stacks.items[id];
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

/* By label. One frame in a file of the user's makes the whole function theirs. */
static bool *find_own_code(const struct labels *labels)
{
    const struct trace *trace = labels->trace;
    bool *is_own = NEW_ARRAY(bool, labels->all.count);
    string_id *file_tried = id_array_new(trace->functions.count);
    ARRAY_EACH (frame, trace->frames) {
        bool *known = &is_own[labels->of_function[frame->function]];
        if (!*known && file_tried[frame->function] != frame->file)
            *known = !function_is_runtime(trace, frame);
        file_tried[frame->function] = frame->file;
    }
    free(file_tried);

    for (label_id id = 0; id < labels->all.count; id++)
        if (label_get(labels, id)->kind == LABELS_LINE)
            is_own[id] = is_own[labels->of_function[label_get(labels, id)->function]];
    return is_own;
}

static void fold_runtime(const struct tree_draft *draft, const struct labels *labels,
                         node_id *node_of_site)
{
    bool *is_own = find_own_code(labels);
    node_id *innermost_own = memory_resize(NULL, draft->nodes.count, sizeof *innermost_own);
    innermost_own[ROOT_NODE] = NO_ID;
    for (node_id node = ROOT_NODE + 1; node < draft->nodes.count; node++) {
        struct draft_node made = draft->nodes.items[node];
        innermost_own[node] = is_own[made.label] ? node : innermost_own[made.parent];
    }

    for (site_id site = 0; site < labels->trace->sites.count; site++)
        if (innermost_own[node_of_site[site]] != NO_ID)
            node_of_site[site] = innermost_own[node_of_site[site]];
    free(innermost_own);
    free(is_own);
}

struct call_tree *call_tree_build(struct labels *labels, struct call_tree_options options)
{
    const struct trace *trace = labels->trace;
    struct tree_draft draft;
    draft_init(&draft);
    ARRAY_RESERVE(draft.nodes, trace->stacks.count);
    node_id *node_of_stack = merge_stacks(&draft, labels, options);

    node_id *node_of_site = memory_resize(NULL, trace->sites.count, sizeof *node_of_site);
    for (site_id site = 0; site < trace->sites.count; site++)
        node_of_site[site] = node_of_stack[trace->sites.items[site].stack];
    free(node_of_stack);

    if (options.folds_runtime)
        fold_runtime(&draft, labels, node_of_site);
    for (site_id site = 0; site < trace->sites.count; site++) {
        function_id type = trace->sites.items[site].type;
        if (type != NO_ID)
            node_of_site[site] = draft_child(&draft, node_of_site[site], labels->of_function[type]);
    }
    return draft_finish(&draft, node_of_site, (uint32_t)trace->sites.count);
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
