/* Limits on the totals of the query's subtree. In a diff, they limit the growth. */
#pragma once

#include "analysis/analysis.h"

/* Refuses what is not METRIC=AMOUNT, as far as that shows without the trace. */
bool check_limit_syntax(const char *limit, const struct query *query, struct error *error);

/* A line for each limit, and the stacks behind those exceeded. A bad limit fails before any. */
bool check_write(struct analysis *analysis, const string_list *limits, FILE *out, bool *is_exceeded,
                 struct error *error);
