#include "analysis/tree/path.h"

void path_of_node(const struct tree *tree, node_id node, label_path *path)
{
    path->count = 0;
    for (; node != ROOT_NODE; node = tree_parent(tree, node))
        ARRAY_PUSH(*path, tree_label(tree, node));
    id_list_reverse(path);
}

static bool is_node_of_prefix(const struct tree *tree, node_id node, const label_path *path,
                              size_t length)
{
    for (; length > 0 && node != ROOT_NODE; node = tree_parent(tree, node))
        if (tree_label(tree, node) != path->items[--length])
            return false;
    return length == 0 && node == ROOT_NODE;
}

/* A hit is verified, so that a collision cannot select a wrong node. */
static node_id find_cached(const struct tree *tree, uint64_t hash, const label_path *path,
                           size_t length)
{
    struct id_probe probe = id_table_probe(&tree->path_cache, hash);
    while (id_probe_next(&probe))
        if (is_node_of_prefix(tree, probe.id, path, length))
            return probe.id;
    return length == 0 ? ROOT_NODE : NO_ID;
}

node_id path_find(struct tree *tree, const label_path *path)
{
    uint64_t *hash_of_prefix = NEW_ARRAY(uint64_t, path->count + 1);
    hash_of_prefix[0] = path_hash_of_root(tree);
    for (size_t i = 0; i < path->count; i++)
        hash_of_prefix[i + 1] = path_hash_extend(tree, hash_of_prefix[i], path->items[i]);

    size_t length = path->count;
    node_id node;
    while ((node = find_cached(tree, hash_of_prefix[length], path, length)) == NO_ID)
        length--;

    while (length < path->count) {
        node_id child = tree_child(tree, node, path->items[length++]);
        if (child == NO_ID)
            break;
        id_table_insert(&tree->path_cache, hash_of_prefix[length], child);
        node = child;
    }
    free(hash_of_prefix);
    return node;
}
