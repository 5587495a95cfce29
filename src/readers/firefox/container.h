/* JSLB: a profile's JSON with its arrays moved out into numbered slabs, most of them binary. */
#pragma once

#include "column.h"
#include "io/input.h"

struct container {
    struct span bytes; /* the input's own, so valid until it is read again */
    uint32_t slab_count;
    uint32_t root;
};

struct slab {
    uint32_t type;
    struct span bytes;
};

bool container_recognises(struct span start);

/* Takes in the whole input, and checks that every slab lies inside it. */
bool container_open(struct container *container, struct input *input, struct error *error);

/* The index must be below slab_count. */
struct slab container_slab(const struct container *container, uint32_t index);

bool slab_is_json(struct slab slab);

/* Appends the numbers of a slab that is not JSON. */
void slab_read_numbers(struct slab slab, struct column *column);
