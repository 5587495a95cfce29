/*
 * The tree as the explorer lists it: rows that open and close. Rows are made only as they are
 * asked for, so moving and drawing cost what is on screen, not what is open. What is open is kept
 * by the hashes of paths, and so survives any change of the query.
 *
 * Every node has a row, but two kinds are not listed until they are revealed or spread out. The
 * rows of a chain are joined: the last is listed for all. And of many siblings that cost nothing in
 * the metric, the first is listed for all.
 */
#pragma once

#include "analysis/browsing/place.h"
#include "analysis/engine/result.h"

typedef uint32_t row_id;

/* Stands for the tree's root, and is never listed. */
#define ROOT_ROW ((row_id)0)

struct outline_row {
    node_id node;
    row_id parent;
    row_id first_child; /* NO_ID until made; children are consecutive, heaviest first */
    uint32_t child_count;
    uint32_t costly_count; /* of its children, those with a cost in the metric */
    row_id head;           /* where its chain starts: the row itself, if it is in none */
    uint32_t steps;        /* down to its chain's end; NO_ID until its children are made */
    uint32_t depth;        /* as tree_depth gives it */
    uint32_t forks;        /* how many of its ancestors list several children */
    uint32_t inherited;    /* the latest mark for a whole subtree that covers it */
    bool is_open;
    bool is_split; /* of a head: each row of its chain is listed */
    bool lists_costless;
    uint64_t path_hash;
};

/* By path hash: a serial number, and in the lowest bit whether to open. The later mark wins. */
struct outline_marks {
    struct id_map of_row;
    struct id_map of_subtree;
    uint32_t serial;
};

struct outline {
    const struct result *result;
    /* Optional. A step down an inverted tree costs as much as the stacks that pass through it. */
    const struct progress *progress;
    ARRAY(struct outline_row) rows;
    row_id top; /* listed alone at the top level, unless it is ROOT_ROW */
    struct outline_marks marks;
};

void outline_free(struct outline *outline);

/* Forgets all rows, keeping the marks. Due after each query. */
void outline_reset(struct outline *outline, const struct result *result);

/* Valid until the next call that takes the outline without const. */
static inline const struct outline_row *outline_get(const struct outline *outline, row_id row)
{
    return &outline->rows.items[row];
}

uint32_t outline_child_count(struct outline *outline, row_id id);

/* Whether a cancelled descent ends here. Rows near the top are cheap, and drawing needs them. */
bool outline_gives_up_at(const struct outline *outline, row_id id);

/* How many of its children are listed while it is open. They are the first ones. */
uint32_t outline_listed_count(const struct outline *outline, row_id id);

/* The outermost of the rows that are joined to a listed one, or else that row. */
row_id outline_start_of(const struct outline *outline, row_id id);

/* The row that is listed for this one: the end of its chain, if that is joined. */
row_id outline_end_of(struct outline *outline, row_id id);

/* How many costless siblings a listed row stands for, besides itself. */
uint32_t outline_others_of(const struct outline *outline, row_id id);

/* Lists those siblings. */
void outline_list_others(struct outline *outline, row_id id);

/* Splits or joins the chain that a row is in. False if it is in none. */
bool outline_set_split(struct outline *outline, row_id id, bool is_split);

/* Whether a row's children are listed, given that it is. */
bool outline_shows_children(struct outline *outline, row_id row);

/* Among the listed rows. NO_ID past either end. */
row_id outline_first(struct outline *outline);
row_id outline_last(struct outline *outline);
row_id outline_next(struct outline *outline, row_id row);
row_id outline_previous(struct outline *outline, row_id row);

/* The row of a node or, if it has none, of its nearest ancestor that has. */
row_id outline_row_of(struct outline *outline, node_id node);

/* Whether a row is the top or lies under it. */
bool outline_is_under_top(const struct outline *outline, row_id row);

void outline_set_open(struct outline *outline, row_id row, bool is_open);

/* Opens or closes everything from a row down. Row ids change; this returns the row's new one. */
row_id outline_set_subtree_open(struct outline *outline, row_id row, bool is_open);

/* Makes a row listed: opens its ancestors, and splits and lists what hides it. */
void outline_reveal(struct outline *outline, row_id row);

/*
 * Follows the heaviest child while it outweighs its parent's own cost and holds more than a tenth
 * of the first row, opening the way. Returns the last row.
 */
row_id outline_open_hot_path(struct outline *outline, row_id row);

struct outline_marks outline_marks_copy(const struct outline_marks *marks);
void outline_marks_walk(struct outline_marks *marks, struct place_walk *walk);
void outline_marks_free(struct outline_marks *marks);
