/* PCRE2 expressions over UTF-8 text, stray bytes allowed. One belongs to one thread at a time. */
#pragma once

#include "base/error.h"
#include "base/text.h"

enum regex_case {
    REGEX_MATCH_CASE,
    REGEX_SMART_CASE, /* ignores case unless the expression has a capital letter */
};

struct regex;

/* NULL for a bad expression; the error says what is wrong and where. */
struct regex *regex_compile(const char *pattern, enum regex_case casing, struct error *error);
void regex_free(struct regex *regex);

bool regex_matches(struct regex *regex, const char *text);

/* As regex_matches, also giving the first match. */
bool regex_find(struct regex *regex, const char *text, struct span *match);

/*
 * False, with an error, if a match was ever abandoned for taking too many steps. From then on the
 * expression matches nothing, so check this before trusting a batch of results.
 */
bool regex_check(const struct regex *regex, struct error *error);

/* An expression that matches the text literally. The caller frees it. */
char *regex_escape(const char *text);
