/*
 * The call tree that V8's CPU and heap profiles share. It is a list of nodes that name their
 * children or their parent by id, or one node with the others nested in it.
 */
#pragma once

#include "../reader.h"
#include "io/json_reader.h"

#define NO_NODE_ID INT64_MIN

struct call_node {
    int64_t id;
    uint32_t parent; /* a row, or NO_ID */
    string_id name;
    string_id script;
    uint32_t line; /* where the function starts, from 1; 0 when unknown */
    uint32_t column;
    int64_t self;   /* hits or bytes */
    stack_id stack; /* NO_ID until the tree is resolved */
};

struct call_link {
    int64_t parent_id;
    int64_t child_id;
};

struct call_nodes {
    struct json_reader *json;
    struct builder *builder;
    bool is_cut_off;
    ARRAY(struct call_node) rows;
    ARRAY(struct call_link) links;
    struct id_map row_of_id;
    uint64_t broken_references;
};

typedef void member_reader(void *context, struct span key);

/*
 * Reads the whole document and gives each node its stack. `read_member`, if there is one, consumes
 * the values that are not the tree's.
 */
bool call_nodes_read(struct call_nodes *nodes, struct input *input, member_reader *read_member,
                     void *context, struct error *error);

/* An id that no node has gives the site without a stack, and counts as a broken reference. */
site_id call_nodes_site(struct call_nodes *nodes, int64_t id);
site_id call_node_site(const struct call_nodes *nodes, const struct call_node *node);

/* Warns of broken references, and frees the tables. */
void call_nodes_finish(struct call_nodes *nodes);

/* call_stacks.c: the second half of call_nodes_read. */
bool call_nodes_resolve(struct call_nodes *nodes, struct error *error);

/* Whether the start is that of an object with the tree under this key, and has the mark. */
bool call_nodes_are_under(struct span start, const char *key, const char *mark);
