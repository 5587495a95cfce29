/*
 * Which rules match which sites. Sites that the same rules match, in the same order, form a class.
 * Classes depend on the rules' texts but not on their switches, so a toggle needs no matching, and
 * verdicts and statistics cost time by the class rather than by the site.
 * With the rules leak:load and leak:grow:
 *
 *     main;save                    class 0   no rule
 *     main;load, main;load;parse   class 1   class 0 and leak:load
 *     main;grow                    class 2   class 0 and leak:grow
 *     main;load;grow               class 3   class 1 and leak:grow
 */
#pragma once

#include "base/id_set.h"
#include "base/progress.h"
#include "model/site_table.h"
#include "rules/rule_list.h"

typedef uint32_t class_id;

/* The class of the sites that no rule matches. */
#define UNMATCHED ((class_id)0)

/* A class is an earlier class and one more rule. The rule added first has first claim to credit. */
struct match_class {
    class_id earlier;
    rule_id rule;
};

/* Shared (base/shared.h). */
struct rule_matches {
    ARRAY(struct match_class) classes;
    class_id *class_of_site;
    struct id_set used_rules; /* those of any class; there can be far more classes than rules */
};

/* Whether every stack ends in its allocator's frame, as DHAT's do and heaptrack's do not. */
bool trace_records_allocators(const struct trace *trace);

struct rule_matcher;

struct rule_matcher *rule_matcher_new(const struct site_table *sites);
void rule_matcher_free(struct rule_matcher *matcher);

/* The matches of a list's rules, for the caller to release; NULL on failure. */
struct rule_matches *rule_matcher_run(struct rule_matcher *matcher, const struct rule_list *list,
                                      struct progress *progress, struct error *error);

/* The strings that a rule matches, which some run has seen. */
const id_list *rule_matcher_strings(struct rule_matcher *matcher, const char *rule);
