/*
 * What happened when. A log is immutable and answers two questions: the costs in a range, and a
 * series over time. It speaks in the site and metric ids of its own recording, adds to what the
 * caller's arrays already hold, and returns false only when cancelled.
 */
#pragma once

#include "base/array.h"
#include "base/progress.h"
#include "model/ids.h"

#include <stddef.h>

/*
 * A range divided into equal buckets, with one value in each for every group of sites.
 * For a metric that accumulates, the value is the amount within the bucket. For a level, such as
 * live bytes, it is the level since the start of the run, taken at the instant in the bucket when
 * the groups' sum is highest, so that a spike survives.
 */
struct series_request {
    metric_id metric;
    struct time_range range; /* finite; an empty one gives the levels at that instant */
    size_t bucket_count;
    const uint32_t *group_of_site; /* NO_ID leaves a site out; NULL puts all in group 0 */
    size_t group_count;
    int64_t *values; /* [bucket * group_count + group] */

    /* Optional, for a level, and laid out alike: it gets each group's own lowest level in each
     * bucket, and `values` then gets each group's own highest. */
    int64_t *lowest;
};

/* How often a site has allocated one size. */
struct size_count {
    int64_t size;
    int64_t count;
    site_id site;
};

typedef ARRAY(struct size_count) size_counts;

/* What a site cost from one instant up to another. For a sample, the two are equal. */
struct activity {
    site_id site;
    metric_id metric;
    instant from;
    instant to;
    int64_t amount;
};

typedef void activity_visitor(void *context, const struct activity *activity);

typedef ARRAY(instant) instant_list;

/* How far a site's level moved with the breakdown at some time. */
struct level_step {
    instant time;
    site_id site;
    int64_t amount;
};

typedef ARRAY(struct level_step) level_steps;

struct event_log;
struct level_changes;

struct event_log_ops {
    /* costs[metric][site], for those metrics that the log knows. */
    bool (*add_costs)(const struct event_log *log, struct time_range range, int64_t *const *costs,
                      struct progress *progress);

    /* Does nothing for a metric that the log does not know. */
    bool (*add_series)(const struct event_log *log, const struct series_request *request,
                       struct progress *progress);

    /* Appends the counts that are not zero. NULL for a log that knows no sizes. */
    bool (*list_sizes)(const struct event_log *log, struct time_range range, size_counts *counts,
                       struct progress *progress);

    /*
     * Appends every site's live bytes, starting from zero and sampled where the whole is highest in
     * each bucket. They serve any grouping without another replay. NULL for a log
     * that is quick.
     */
    bool (*list_level_changes)(const struct event_log *log, struct time_range range,
                               size_t bucket_count, struct level_changes *changes,
                               struct progress *progress);

    /* In any order, clipped to the range. NULL for a log that does not tell what ran when. */
    bool (*visit_activity)(const struct event_log *log, struct time_range range,
                           activity_visitor *visit, void *context, struct progress *progress);

    /*
     * Appends the instants at which the levels were measured by site, rising and without repeats.
     * The costs of a range that ends just after one are that breakdown's. Between two, the sites
     * keep their old levels, and what the whole has moved is charged to sites for which
     * trace_site_is_untracked holds. NULL for a log that knows every level at all times.
     */
    void (*list_breakdown_times)(const struct event_log *log, instant_list *times);

    /* Of the same logs: appends what moved with each breakdown, the untracked sites aside. */
    void (*list_breakdown_steps)(const struct event_log *log, metric_id metric, level_steps *steps);

    void (*free)(struct event_log *log);
};

/* The first member of each kind of log. */
struct event_log {
    const struct event_log_ops *ops;
    atomic_size_t other_users; /* besides the first */
};

/* Traces on any thread may share a log. Releasing accepts NULL. */
struct event_log *event_log_hold(struct event_log *log);
void event_log_release(struct event_log *log);

/* Where a bucket starts. `bucket` may equal `bucket_count`, which gives the range's end. */
instant bucket_start(struct time_range range, size_t bucket_count, size_t bucket);

/* The bucket that holds an instant of the range. */
size_t bucket_of(struct time_range range, size_t bucket_count, instant time);
