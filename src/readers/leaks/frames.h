/* Makes stacks of the frames that a report lists, the innermost first. */
#pragma once

#include "../reader.h"

struct listed_frame {
    struct frame frame;
    uint64_t address; /* inlined calls share one; 0 when unknown */
    bool is_allocator;

    /* For naming it later: the module, and the address in the module's terms. */
    mapping_id mapping;
    uint64_t mapped_address;
};

typedef ARRAY(struct listed_frame) frame_list;

/* What makes equal mappings and locations one row. */
struct stacker {
    struct builder *builder;
    struct id_map mappings;
    struct id_map locations;
    ARRAY(struct frame) run;
};

/* Mappings of one path are one unless their build ids or their scopes differ. */
mapping_id stacker_mapping(struct stacker *stacker, struct mapping mapping, uint32_t scope);

/* A stack without the allocator and any operator new at its start, and what those were. */
struct leak_origin {
    stack_id stack;
    string_id allocator; /* the innermost frame's name, if that is left out and has one */
    bool is_from_new;
};

/* Empties the list. */
struct leak_origin stacker_take_stack(struct stacker *stacker, frame_list *frames);

void stacker_free(struct stacker *stacker);
