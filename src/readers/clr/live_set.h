/*
 * The objects that are alive, in order of address. An operation takes logarithmic time, plus a step
 * for each object that dies, so a collection of the young generation never visits the old one.
 */
#pragma once

#include "base/array.h"

#define UNKNOWN_BIRTH SIZE_MAX

/* Half-open. An object is in the range if it starts there. */
struct address_range {
    uint64_t from;
    uint64_t to;
};

struct live_object {
    uint64_t address;
    uint64_t size; /* at least 1; the object ends within the address space */
    size_t born;   /* the number of the event that allocated it */
};

struct live_set {
    ARRAY(struct live_node) nodes;
    id_list spare_nodes;
    uint32_t root;
    ARRAY(size_t) deaths; /* `born` of each object that was removed; the caller empties it */
};

void live_set_free(struct live_set *set);

/* Whatever the object overlaps dies. The caller fills in `born` before the next call. */
struct live_object *live_set_add(struct live_set *set, uint64_t address, uint64_t size);

/* Whatever the destination overlaps dies, since the whole range is copied over it. */
void live_set_move(struct live_set *set, struct address_range source, uint64_t destination);

void live_set_remove(struct live_set *set, struct address_range range);

/* `born` of the object that starts at the address, or else UNKNOWN_BIRTH. */
size_t live_set_birth(struct live_set *set, uint64_t address);
