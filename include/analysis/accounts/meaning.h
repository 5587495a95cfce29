/* What a column means. A range counts from zero, which turns what was leaked into growth. */
#pragma once

#include "analysis/engine/result.h"

struct meaning {
    const char *word; /* for a heading: "leaked", "growth", "live" */
    char phrase[160]; /* the same with what it depends on: "live at 3.20 s" */
};

struct meaning meaning_of(const struct result *result, metric_id metric);

/* Of the chosen metric: "growth from 700 ms to 1.20 s". The caller frees it. */
char *meaning_with_range(const struct result *result);

/* What the rows of the chosen metric are: functions that call, or types that hold. */
struct row_words {
    const char *heading;
    const char *caller;
    const char *callee;
    const char *edge_heading;
};

struct row_words meaning_of_rows(const struct result *result);
