/*
 * A node merges calls from many lines. The one that it shows is where its heaviest stack, in the
 * chosen metric, passes through its function.
 */
#pragma once

#include "analysis/engine/result.h"
#include "model/naming/call_site.h"

/* Where a node's heaviest stack passes through the top-down tree. */
struct node_witness {
    site_id site;
    node_id through;           /* the node itself, unless the tree is inverted */
    const struct frame *frame; /* NULL for a node that stands for no frame */
};

/* `depth` is tree_depth's. Nodes along one path, asked for in turn, cost constant time each. */
struct node_witness node_witness(const struct result *result, node_id node, uint32_t depth);

/* Walks on to the next frame that has this label. NULL, without moving, if none has. */
const struct frame *frame_of_label(struct frame_walk *walk, const struct labels *labels,
                                   label_id label);

/* The file is "" and the line 0 when unknown. */
struct file_line {
    const char *file;
    uint32_t line;
    struct call_site call; /* only of a frame that has neither a name nor a file */
};

/* The frame may be NULL. */
struct file_line source_of_frame(const struct trace *trace, const struct frame *frame);
struct file_line node_source(const struct result *result, node_id node, uint32_t depth);

/* "shop.cpp:18", with or without the directories; "" when unknown. The caller frees it. */
char *file_line_format(struct file_line place, bool has_directories);

/* The same or, for code without a name, its call site: "svc@0x27a4". */
char *file_line_or_call_format(struct file_line place, bool has_directories);
