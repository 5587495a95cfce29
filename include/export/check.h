/* The verdicts of `check`, as text or JSON. */
#pragma once

#include "analysis/engine/result.h"

struct check_options {
    string_list limits; /* METRIC=AMOUNT */
    bool allows_incomplete;
    bool is_json;
};

/* Refuses what is not METRIC=AMOUNT, as far as that shows without the trace. */
bool check_limit_syntax(const char *limit, const struct query *query, struct error *error);

/*
 * A line for each limit, and the stacks behind those exceeded. Fails on a bad limit, with nothing
 * written, or on one that the trace cannot answer while none is exceeded, with only JSON written.
 */
bool check_write(const struct result *result, const struct check_options *options, FILE *out,
                 bool *is_exceeded, struct error *error);
