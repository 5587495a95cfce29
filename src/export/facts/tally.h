/* The amounts and rules behind an export's facts, whether they go to people or to programs. */
#pragma once

#include "../job.h"
#include "analysis/accounts/account.h"

/* An enabled rule that suppresses or keeps something in the subtree. */
struct active_rule {
    const char *text;
    bool keeps;
    const struct metric *metric;
    struct class_amount effect;
};

struct tally {
    const struct metric *metric;
    char *meaning;
    struct metric_account account; /* of the subtree */
    int64_t whole;
    const struct recording *base; /* NULL unless the trace is a diff */
    int64_t before;
    string_list path;
    ARRAY(struct active_rule) rules;
    ARRAY(struct active_rule) rules_of_whole; /* the others that change `whole`, and by what */
    size_t idle_rule_count;                   /* of the remaining enabled rules */
};

struct tally tally_take(const struct export_job *job);
void tally_free(struct tally *tally);
