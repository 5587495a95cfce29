/* Which line of the user's own code answers for each site, in the tree as the query shapes it. */
#pragma once

#include "analysis/shaping/code_kinds.h"
#include "courses.h"

/* A line, or a group of functions where a transform has made one. */
struct owner {
    label_id label;
    const struct frame *frame; /* NULL for a group, and for the sites without a stack */
    label_id through;          /* for a caller, the function that allocates for it; else NO_ID */
    uint32_t partner_count;    /* of the other lines that it stands for, as they take turns */
};

typedef uint32_t owner_id;

struct owners {
    const struct result *result;
    struct site_groups groups; /* a group is an owner */
    ARRAY(struct owner) all;

    enum code_kind *kinds;
    uint8_t *standings; /* by node */
    struct frame_note *notes;
    struct id_map files; /* numbers each pair of a label and a file */
    struct id_map lines; /* from such a number and a line to the owner */
};

/* Each site of the query's subtree that no rule hides in those costs goes to the line that
 * allocated. */
struct owners owners_find(const struct result *result, enum hidden_costs left_out);
void owners_free(struct owners *owners);

/* The innermost node with the label on a site's path; the site's own, where there is none. */
node_id owner_node(const struct call_tree *shape, site_id site, label_id label);

/* A way up one site's stack. Every site may have one, so it keeps only a frame_walk's position. */
struct ascent {
    node_id node; /* the next to look at */
    stack_id stack;
    uint32_t next_inlined;
};

struct ascent ascent_start(const struct owners *owners, site_id site);

/* The next line of the user's: first the one that allocated, then its callers. NO_ID at the top. */
owner_id ascent_next(struct owners *owners, struct ascent *ascent);

/* The same, but NO_ID for a frame that only stands for callers which the trace leaves out. */
owner_id ascent_next_caller(struct owners *owners, struct ascent *ascent);

/*
 * Given the courses of the groups, moves to a new owner the sites of each growing caller of a line
 * that allocates for several. Returns whether any moved. After a cancellation, only free the
 * owners.
 */
bool blame_growing_callers(struct owners *owners, const struct courses *courses,
                           struct progress *progress);

/*
 * Given the courses of the groups, gives to one of them the sites of lines that grow only together,
 * as they reallocate a buffer in turn. Returns whether there are any.
 */
bool join_relaying_lines(struct owners *owners, const struct courses *courses,
                         struct progress *progress);
