/* Finding functions by name anywhere under the outline's top, in closed branches too. */
#pragma once

#include "analysis/browsing/outline.h"
#include "base/regex.h"

/* A zeroed search looks for nothing. */
struct search {
    char *pattern;
    struct regex *regex;

    /* The rest is derived from the result with this stamp. */
    stamp stamp;
    bool *label_matches;
    size_t function_count; /* of those that match and have a row */
    uint32_t *guide;       /* says which subtrees hold a match, without opening them */
};

/* An empty pattern, like a bad one, ends the search. */
bool search_set(struct search *search, const char *pattern, struct error *error);
void search_free(struct search *search);

/* Due before the questions below. Fails, ending the search, if the expression is too costly. */
bool search_prepare(struct search *search, const struct result *result, struct error *error);

bool search_matches(const struct search *search, label_id label);

/* The heaviest match; inverted, one at the top level if there is any. NO_ID if nothing matches. */
row_id search_best(const struct search *search, struct outline *outline);

/* The next or previous match in the order of the rows, going round at the end. */
row_id search_step(const struct search *search, struct outline *outline, row_id from,
                   bool is_forward);
