/* One line of a rule file: `leak:PATTERN`, `hide-re:EXPRESSION` and so on. */
#pragma once

#include "base/error.h"
#include "base/text.h"

enum rule_action {
    RULE_LEAK, /* zeroes a matching stack's leak metrics */
    RULE_HIDE, /* takes it out of every metric */
    RULE_KEEP, /* exempts it from all other rules */
};

enum rule_syntax {
    RULE_GLOB, /* LeakSanitizer's */
    RULE_REGEX,
    RULE_STACK, /* Valgrind's: a sequence of frames, the innermost first */
};

struct rule_parts {
    enum rule_action action;
    enum rule_syntax syntax;
    struct span pattern; /* points into the text that was split */
};

/* False if the text does not start with a kind of rule and a colon. */
bool rule_split(struct span text, struct rule_parts *parts);

/* A typed rule in its one spelling, which the caller frees; NULL, with an error, for a bad one. */
char *rule_normalize(struct span typed, struct error *error);

/* A rule that matches this name, file or module as a whole. The caller frees it. */
char *rule_for_text(enum rule_action action, const char *text);

/* Why a rule would hide other leaks than those it means, in such a trace; NULL if it would not. */
const char *rule_why_off(const char *text, bool knows_allocators, bool knows_leak_kinds);

/* Matches anywhere, unless `^` or `$` anchors it; `*` is any run of characters. */
bool glob_matches(struct span pattern, const char *text);

/* The longest run of bytes that every match contains. It may be empty. */
struct span glob_longest_literal(struct span pattern);
