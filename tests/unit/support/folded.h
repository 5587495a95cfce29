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

#include "analysis/engine/engine.h"
#include "random.h"

enum {
    LEAKED,
    ALLOCATIONS,
};

struct trace *trace_from_folded(const char *folded);

/* For the default query. */
struct result *result_of_trace(struct trace *trace);
struct result *result_from_folded(const char *folded);

/* Few names, so that merging and recursion are common; some costs are zero or negative. */
struct result *result_at_random(struct random *random);

/* Puts another query's result in the place of this one, unless it fails. */
bool replace_result(struct result *result, const struct query *query, struct error *error);

/* The same for the result's own query, after a test has changed it. */
void reapply(struct result *result);

/* Adds a rule and applies it. */
void apply_rule(struct result *result, const char *rule);

/* Focuses on a path, or on the whole tree for NULL. */
void apply_subtree(struct result *result, const char *path);
