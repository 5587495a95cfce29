/* Collects the frames of one sample after another, innermost first, and makes stacks of them. */
#pragma once

#include "model/building/builder.h"
#include "places.h"
#include "syntax.h"

struct chain_link {
    struct frame frame;
    location_id location; /* of this frame alone */
    uint64_t address;
    bool is_inlined;
};

struct chain {
    struct builder *builder;
    struct places places;
    ARRAY(struct chain_link) links;
    ARRAY(struct frame) run; /* scratch: the frames of one location */

    /* Few frame lines are new, so each text is parsed once. Text n means the links from
     * known_ends[n - 1] up to known_ends[n]. */
    struct string_table known_texts;
    id_list known_ends;
    ARRAY(struct chain_link) known_links;
};

void chain_init(struct chain *chain, struct builder *builder);
void chain_free(struct chain *chain);

void chain_add(struct chain *chain, const struct perf_frame_line *line);

/* For the only frame of a sample without a call chain, whose address is the process's own. */
void chain_add_alone(struct chain *chain, const struct perf_frame_line *line, int64_t process);

/* Applies to the frame that was added last; there must be one. */
void chain_set_source(struct chain *chain, const struct perf_source_line *source);

/* Leaves the chain empty. */
stack_id chain_take_stack(struct chain *chain);
