#include "reshape.h"

struct reshape reshape_start(const struct call_tree *old)
{
    struct reshape reshape = { .old = old,
                               .image = memory_resize(NULL, old->node_count, sizeof(node_id)) };
    draft_init(&reshape.draft, old->node_count);
    reshape.image[ROOT_NODE] = ROOT_NODE;
    return reshape;
}

struct call_tree *reshape_finish(struct reshape *reshape)
{
    const struct call_tree *old = reshape->old;
    node_id *node_of_site = memory_resize(NULL, old->site_count, sizeof *node_of_site);
    for (site_id site = 0; site < old->site_count; site++) {
        node_id node = call_tree_node_of_site(old, site);
        node_of_site[site] = node == NO_ID ? NO_ID : reshape->image[node];
    }
    free(reshape->image);
    return draft_finish(&reshape->draft, node_of_site, old->site_count);
}

struct call_tree *reshape_focus(const struct call_tree *tree, const bool *matches)
{
    struct reshape reshape = reshape_start(tree);
    reshape.image[ROOT_NODE] = NO_ID;
    for (node_id node = ROOT_NODE + 1; node < tree->node_count; node++) {
        node_id above = reshape.image[tree->parent[node]];
        if (above == NO_ID && matches[tree->label[node]])
            above = ROOT_NODE;
        reshape.image[node] =
            above == NO_ID ? NO_ID : draft_child(&reshape.draft, above, tree->label[node]);
    }
    return reshape_finish(&reshape);
}

struct call_tree *reshape_merge(const struct call_tree *tree, const bool *matches)
{
    struct reshape reshape = reshape_start(tree);
    for (node_id node = ROOT_NODE + 1; node < tree->node_count; node++) {
        node_id above = reshape.image[tree->parent[node]];
        reshape.image[node] = matches[tree->label[node]]
                                  ? above
                                  : draft_child(&reshape.draft, above, tree->label[node]);
    }
    return reshape_finish(&reshape);
}

struct call_tree *reshape_collapse(const struct call_tree *tree, const bool *matches)
{
    struct reshape reshape = reshape_start(tree);
    for (node_id node = ROOT_NODE + 1; node < tree->node_count;) {
        node_id image =
            draft_child(&reshape.draft, reshape.image[tree->parent[node]], tree->label[node]);
        for (node_id end = matches[tree->label[node]] ? tree->end[node] : node + 1; node < end;
             node++)
            reshape.image[node] = image;
    }
    return reshape_finish(&reshape);
}

struct call_tree *reshape_group(const struct call_tree *tree, const label_id *groups)
{
    struct reshape reshape = reshape_start(tree);
    for (node_id node = ROOT_NODE + 1; node < tree->node_count; node++) {
        node_id above = reshape.image[tree->parent[node]];
        label_id group = groups[tree->label[node]];
        if (group == reshape.draft.label[above])
            reshape.image[node] = above;
        else
            reshape.image[node] =
                draft_child(&reshape.draft, above, group != NO_ID ? group : tree->label[node]);
    }
    return reshape_finish(&reshape);
}
