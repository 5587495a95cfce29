/*
 * Charges samples at their true times. The time column holds readings of a clock or, with
 * --deltatime, the steps from line to line. Nothing in the text says which, so when it starts at
 * zero the first samples are held back until they show it.
 */
#pragma once

#include "events.h"
#include "model/logs/sample_log.h"

struct perf_sample {
    struct event event;
    site_id site;
    instant time; /* as printed */
    int64_t period;
};

enum time_column {
    TIMES_UNSEEN,
    TIMES_IN_DOUBT,
    TIMES_OF_CLOCK,
    TIMES_AS_STEPS,
};

struct held_sample {
    struct perf_sample sample;
    instant sum_of_times;
};

struct ledger {
    struct builder *builder;
    struct sample_log *log; /* NULL without times */
    enum time_column column;
    instant sum_of_times;
    ARRAY(struct held_sample) held;
};

void ledger_init(struct ledger *ledger, struct builder *builder, bool has_times);

/* The same samples, for a fork of the builder. It is finished like any other. */
struct ledger ledger_fork(const struct ledger *ledger, struct builder *fork);

void ledger_add(struct ledger *ledger, const struct perf_sample *sample);

/* For a line that has a time but is no sample, since the next step counts from it. */
void ledger_pass_time(struct ledger *ledger, instant time);

/* Charges what was held back, sets the duration and frees the ledger. */
void ledger_finish(struct ledger *ledger);
