#include "tree_draft.h"

/* A location as a tree sees it: labels from the outermost frame inwards. */
struct location_labels {
    uint32_t first;
    uint32_t count : 31;
    uint32_t restarts : 1; /* the first label is an entry, and hangs from the root */
};

static struct location_labels *label_locations(const struct labels *labels, bool has_full_stacks,
                                               id_list *runs)
{
    const struct trace *trace = labels->trace;
    struct location_labels *labelled = NEW_ARRAY(struct location_labels, trace->locations.count);
    for (location_id id = 0; id < trace->locations.count; id++) {
        const struct location *location = &trace->locations.items[id];
        labelled[id].first = (uint32_t)runs->count;
        for (uint32_t i = location->frame_count; i-- > 0;) {
            function_id function = trace->frames.items[location->first_frame + i].function;
            if (!has_full_stacks && trace->functions.items[function].role == FUNCTION_ENTRY)
                labelled[id] =
                    (struct location_labels){ .first = (uint32_t)runs->count, .restarts = true };
            ARRAY_PUSH(*runs, labels->of_function[function]);
            labelled[id].count++;
        }
    }
    return labelled;
}

static node_id *merge_stacks(struct tree_draft *draft, const struct labels *labels,
                             bool has_full_stacks)
{
    const struct trace *trace = labels->trace;
    id_list runs = { 0 };
    ARRAY_RESERVE(runs, trace->frames.count + 1);
    struct location_labels *labelled = label_locations(labels, has_full_stacks, &runs);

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

struct call_tree *call_tree_build(const struct labels *labels, bool has_full_stacks)
{
    const struct trace *trace = labels->trace;
    struct tree_draft draft;
    draft_init(&draft);
    ARRAY_RESERVE(draft.nodes, trace->stacks.count);
    node_id *node_of_stack = merge_stacks(&draft, labels, has_full_stacks);

    node_id *node_of_site = memory_resize(NULL, trace->sites.count, sizeof *node_of_site);
    for (site_id id = 0; id < trace->sites.count; id++) {
        struct site site = trace->sites.items[id];
        node_of_site[id] = node_of_stack[site.stack];
        if (site.type != NO_ID)
            node_of_site[id] =
                draft_child(&draft, node_of_site[id], labels->of_function[site.type]);
    }
    free(node_of_stack);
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
