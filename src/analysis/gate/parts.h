#pragma once

#include "analysis/gate/gate.h"

/* One for each kind of limit. They leave the outcome to gate_judge. */
struct judgement measure_total(const struct result *result, struct limit limit,
                               bool allows_incomplete);
struct judgement measure_growth(const struct result *result, struct limit limit,
                                bool allows_incomplete);
struct judgement measure_rss(const struct result *result, struct limit limit,
                             bool allows_incomplete);

bool limit_is_exceeded(struct limit limit, int64_t change, int64_t before);

/* What a recording lacks for a limit, or GAP_NONE. */
typedef enum gap_kind recording_test(const struct result *result, const struct recording *recording,
                                     const struct limit *limit);

/* The first that counts towards the limit and is empty, lacks something or is incomplete. */
struct gap gap_of_recordings(const struct result *result, const struct limit *limit,
                             recording_test *lack_of, bool allows_incomplete);

/* What one side's processes that have no snapshot in the range have gained across it. */
int64_t sparse_unseen_gain(const struct result *result, metric_id metric, bool is_base);

/* Whether a process with too few snapshots for a trend has grown faster, as a whole or in a stack.
 */
bool sparse_may_grow_faster(const struct result *result, int64_t rate);

/* Whether the query selects nothing of a base that could not have shown it. */
bool base_is_blind(const struct result *result);

bool recording_has_events(const struct trace *trace, const struct recording *recording);
bool query_selects_nothing(const struct result *result, metric_id metric);
