/* Limits on the totals of the query's subtree. In a diff, they limit the growth. */
#pragma once

#include "analysis/engine/result.h"

struct check_options {
    string_list limits; /* METRIC=AMOUNT */
    bool allows_incomplete;
};

/* Refuses what is not METRIC=AMOUNT, as far as that shows without the trace. */
bool check_limit_syntax(const char *limit, const struct query *query, struct error *error);

/*
 * A line for each limit, and the stacks behind those exceeded. Fails, with nothing written, on a
 * bad limit, or on one that the trace cannot answer while none is exceeded.
 */
bool check_write(const struct result *result, const struct check_options *options, FILE *out,
                 bool *is_exceeded, struct error *error);
