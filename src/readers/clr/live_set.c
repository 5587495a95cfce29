/* A treap. A move cuts a subtree out, notes the distance at its top and puts it back elsewhere. */
#include "live_set.h"

#include "base/id_table.h"

/* The first node is never used, so that a zeroed set is empty. */
#define NO_TREE UINT32_C(0)

struct live_node {
    struct live_object object;
    uint64_t pending_shift; /* still to be added to every address below this node */
    uint32_t lower;
    uint32_t higher;
};

struct halves {
    uint32_t below;
    uint32_t rest;
};

void live_set_free(struct live_set *set)
{
    ARRAY_FREE(set->nodes);
    ARRAY_FREE(set->spare_nodes);
    ARRAY_FREE(set->deaths);
}

static void shift_tree(struct live_set *set, uint32_t tree, uint64_t distance)
{
    if (tree == NO_TREE)
        return;
    set->nodes.items[tree].object.address += distance;
    set->nodes.items[tree].pending_shift += distance;
}

/* Every descent goes through here, so the addresses that it meets are up to date. */
static struct live_node *visit(struct live_set *set, uint32_t tree)
{
    struct live_node *node = &set->nodes.items[tree];
    if (node->pending_shift != 0) {
        shift_tree(set, node->lower, node->pending_shift);
        shift_tree(set, node->higher, node->pending_shift);
        node->pending_shift = 0;
    }
    return node;
}

static struct halves split(struct live_set *set, uint32_t tree, uint64_t address)
{
    struct halves halves;
    uint32_t *below = &halves.below;
    uint32_t *rest = &halves.rest;
    while (tree != NO_TREE) {
        struct live_node *node = visit(set, tree);
        if (node->object.address < address) {
            *below = tree;
            below = &node->higher;
            tree = node->higher;
        } else {
            *rest = tree;
            rest = &node->lower;
            tree = node->lower;
        }
    }
    *below = *rest = NO_TREE;
    return halves;
}

/* A node's priority is the hash of its id. */
static uint32_t join(struct live_set *set, uint32_t lower, uint32_t higher)
{
    uint32_t joined;
    uint32_t *link = &joined;
    while (lower != NO_TREE && higher != NO_TREE) {
        if (hash_mix(0, lower) > hash_mix(0, higher)) {
            *link = lower;
            link = &visit(set, lower)->higher;
            lower = *link;
        } else {
            *link = higher;
            link = &visit(set, higher)->lower;
            higher = *link;
        }
    }
    *link = lower != NO_TREE ? lower : higher;
    return joined;
}

/* The list of spare nodes doubles as the queue of those to visit. */
static void kill_tree(struct live_set *set, uint32_t tree)
{
    if (tree == NO_TREE)
        return;

    size_t next = set->spare_nodes.count;
    ARRAY_PUSH(set->spare_nodes, tree);
    for (; next < set->spare_nodes.count; next++) {
        const struct live_node *node = &set->nodes.items[set->spare_nodes.items[next]];
        ARRAY_PUSH(set->deaths, node->object.born);
        if (node->lower != NO_TREE)
            ARRAY_PUSH(set->spare_nodes, node->lower);
        if (node->higher != NO_TREE)
            ARRAY_PUSH(set->spare_nodes, node->higher);
    }
}

static uint32_t cut_out(struct live_set *set, struct address_range range)
{
    struct halves at_start = split(set, set->root, range.from);
    struct halves at_end = split(set, at_start.rest, range.to);
    set->root = join(set, at_start.below, at_end.rest);
    return at_end.below;
}

/* The last object that starts at or before the address, or NULL. */
static const struct live_object *object_before(struct live_set *set, uint64_t address)
{
    const struct live_object *found = NULL;
    for (uint32_t tree = set->root; tree != NO_TREE;) {
        const struct live_node *node = visit(set, tree);
        bool is_before = node->object.address <= address;
        if (is_before)
            found = &node->object;
        tree = is_before ? node->higher : node->lower;
    }
    return found;
}

/* Puts a tree, all of whose objects are in the range, in place of what overlaps the range. */
static void overwrite(struct live_set *set, struct address_range range, uint32_t tree)
{
    const struct live_object *before = object_before(set, range.from);
    if (before && range.from - before->address < before->size)
        range.from = before->address;

    struct halves at_start = split(set, set->root, range.from);
    struct halves at_end = split(set, at_start.rest, range.to);
    kill_tree(set, at_end.below);
    set->root = join(set, join(set, at_start.below, tree), at_end.rest);
}

struct live_object *live_set_add(struct live_set *set, uint64_t address, uint64_t size)
{
    uint32_t id = set->spare_nodes.count > 0 ? set->spare_nodes.items[--set->spare_nodes.count]
                                             : (uint32_t)MAX(set->nodes.count, NO_TREE + 1);
    ARRAY_EXTEND(set->nodes, (size_t)id + 1, (struct live_node){ 0 });
    set->nodes.items[id] = (struct live_node){ .object = { .address = address, .size = size } };
    overwrite(set, (struct address_range){ address, address + size }, id);
    return &set->nodes.items[id].object;
}

void live_set_move(struct live_set *set, struct address_range source, uint64_t destination)
{
    if (source.from == source.to || source.from == destination)
        return;

    uint64_t distance = destination - source.from;
    uint32_t moved = cut_out(set, source);
    shift_tree(set, moved, distance);
    overwrite(set, (struct address_range){ destination, source.to + distance }, moved);
}

void live_set_remove(struct live_set *set, struct address_range range)
{
    kill_tree(set, cut_out(set, range));
}

size_t live_set_birth(struct live_set *set, uint64_t address)
{
    const struct live_object *object = object_before(set, address);
    return object && object->address == address ? object->born : UNKNOWN_BIRTH;
}
