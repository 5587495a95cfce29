/*
 * A massif snapshot's tree, which is inverted: the root's children called the allocator, and their
 * children called them. What a node has beyond its children belongs to the stack that ends there.
 */
#pragma once

#include "../reader.h"

/* Takes the decimal digits at the start. False if there are none, or they pass COST_LIMIT. */
bool take_decimal(struct span *text, int64_t *value);

struct tree_line {
    int64_t child_count;
    int64_t bytes;
    struct span label;
};

/* `n2: 784968 LABEL`, without its indentation. */
bool tree_line_parse(struct span text, struct tree_line *line);

struct open_node {
    location_id location;
    int64_t children_left;
    int64_t own_bytes;
};

struct stack_share {
    site_id site;
    int64_t bytes;
};

/* A zeroed tree is empty. */
struct massif_tree {
    ARRAY(struct open_node) path; /* from the root */
    ARRAY(struct stack_share) shares;
};

/* Takes the lines in order, the root first. Returns what is wrong with this one, or NULL. */
const char *massif_tree_add(struct massif_tree *tree, struct builder *builder,
                            struct tree_line line);

/* Completes the shares, which then add up to the root's bytes. False if lines were missing. */
bool massif_tree_close(struct massif_tree *tree, struct builder *builder);
void massif_tree_free(struct massif_tree *tree);
