/*
 * What the nodes of a tree are called. Two frames merge when they have the same label. Labels are
 * only ever added, so an id stays good through every rebuild of the tree.
 */
#pragma once

#include "model/trace.h"
#include "query/shaping.h"

typedef uint32_t label_id;

/* Labels that every table starts with. */
enum {
    LABEL_ROOT,
    LABEL_NO_STACK,
};

/* The strings are never NULL, and last as long as the table. */
struct label {
    const char *name;
    const char *module;
    const char *signature;
    enum label_kind kind;
    function_id function; /* one that has this label, or NO_ID */
    uint64_t hash;        /* of the texts, so it is the same for another reading of the trace */
};

struct labels {
    const struct trace *trace;
    ARRAY(struct label) all;
    struct id_table index;
    label_id *of_function;
    label_id *of_line;         /* by frame; NULL until needed */
    struct id_map groups;      /* from a label and a kind to the group of that kind */
    ARRAY(char *) short_names; /* by label; NULL until asked for */
    string_list owned_texts;
    bool has_signatures;
};

void labels_init(struct labels *labels, const struct trace *trace);
void labels_free(struct labels *labels);

static inline const struct label *label_get(const struct labels *labels, label_id id)
{
    return &labels->all.items[id];
}

/* What tells overloads, or lumps of one type, apart; "" in most formats. */
static inline const char *label_signature(const struct label *label)
{
    return label->kind == LABELS_LINE ? "" : label->signature;
}

/* The label with these texts, added if need be. They must outlive the table. */
label_id labels_intern(struct labels *labels, struct label label);

/* Frees the text along with the table, and returns it. */
const char *labels_keep_text(struct labels *labels, char *text);

/* A label for each of the trace's frames, by line; by function where the line is unknown. */
const label_id *labels_of_lines(struct labels *labels);

/* The file, class or module of a function or line; NO_ID for any other label. */
label_id labels_group_of(struct labels *labels, label_id id, enum label_kind kind);

/* Whether a frame is one of those that a label stands for. */
bool label_covers(const struct labels *labels, label_id id, const struct frame *frame);

/* The label with the same texts as one from another table, or NO_ID. */
label_id labels_find(const struct labels *labels, const struct label *like);

/* The name with its templates shortened. */
const char *label_short_name(struct labels *labels, label_id id);

/* An order by names, so that ties come out the same in every run. */
int labels_compare(const struct labels *labels, label_id left, label_id right);
