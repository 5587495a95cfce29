/*
 * Traces written as text, one stack a line, the outermost frame first:
 *
 *     main;load@libshop.so#load.c:12|inlined_into_load 500/2
 *
 * A frame is NAME[@MODULE][#FILE:LINE]; `|` joins the frames of one location; a backslash makes the
 * next byte plain. The costs are "leaked" and, after a slash, "allocations", which is otherwise 1.
 * `main` is an entry.
 */
#pragma once

#include "analysis/analysis.h"
#include "random.h"

enum {
    LEAKED,
    ALLOCATIONS,
};

struct trace *trace_from_folded(const char *folded);

/* With the default query applied. */
struct analysis *analysis_from_folded(const char *folded);

/* Few names, so that merging and recursion are common; some costs are zero or negative. */
struct analysis *analysis_at_random(struct random *random);

/* Applies the analysis's own query, after a test has changed it. */
void reapply(struct analysis *analysis);

/* Adds a rule and applies it. */
void apply_rule(struct analysis *analysis, const char *rule);

/* Focuses on a path, or on the whole tree for NULL. */
void apply_subtree(struct analysis *analysis, const char *path);
