/* The visible costs over time. These replay logs, and return false only when cancelled. */
#pragma once

#include "analysis/engine/result.h"

/* The metric whose series is the live heap; NO_ID for a trace that has none. */
metric_id series_heap_metric(const struct trace *trace);

struct time_range series_bucket_range(struct time_range range, size_t count, size_t bucket);
size_t series_first_highest(const int64_t *values, size_t count);

/* One value for each bucket. Hide rules apply; leak rules do not change what was live. */
bool series_of_whole(const struct result *result, metric_id metric, struct time_range range,
                     size_t bucket_count, int64_t *values, struct progress *progress);

/* Which group each site counts towards; NO_ID for none. */
struct site_groups {
    uint32_t *of_site;
    size_t count;
};

/*
 * Group i holds the stacks that count towards nodes[i] but towards no later node of the list, so
 * list ancestors first. Stacks that rules or filters hide are in no group. Free `of_site`.
 */
struct site_groups site_groups_of_nodes(const struct result *result, const node_id *nodes,
                                        size_t count);

/* values[bucket * groups.count + group], as series_request describes them. */
bool series_of_groups(const struct result *result, metric_id metric, struct time_range range,
                      size_t bucket_count, struct site_groups groups, int64_t *values,
                      struct progress *progress);

/* Puts a request in the trace's ids to the logs of one file, which add to its values. */
void series_of_recording(const struct recording *recording, const struct series_request *request,
                         struct progress *progress);

/* The part of the range before `end`, but never empty. */
struct time_range series_range_until(struct time_range range, instant end);

/*
 * The live bytes of whole subtrees over the query's range, at levels[node * bucket_count + bucket].
 * List ancestors first. Each is taken when the whole heap is highest in the bucket, so it does not
 * depend on what other nodes are listed.
 */
bool series_of_nodes(const struct result *result, const node_id *nodes, size_t count,
                     size_t bucket_count, int64_t *levels, struct progress *progress);

/*
 * The same for just one of the buckets, at levels[group], which suits millions of groups. Bucket
 * number `bucket_count` is the instant after the range.
 */
bool series_of_bucket(const struct result *result, size_t bucket_count, size_t bucket,
                      struct site_groups groups, int64_t *levels, struct progress *progress);
