/* How a heap log is stored, and the replay that every question about it is answered by. */
#pragma once

#include "deltas.h"
#include "model/logs/heap_log.h"

#include <zstd.h>

/* The fuzzer sets a few, so that its small traces have many chunks. */
#ifndef HEAP_CHUNK_WORDS
#define HEAP_CHUNK_WORDS (64 * 1024)
#endif

enum {
    CHUNK_WORDS = HEAP_CHUNK_WORDS,
    COUNTED_EVENTS = HEAP_CLOCK, /* the events before this one name a kind */
};

/* The number of words before a point in the log. Every chunk but the last is full. */
typedef uint64_t log_position;

struct heap_chunk {
    void *packed;
    size_t packed_size;
    bool has_deltas;    /* otherwise it is zstd's */
    instant first_time; /* the clock before the first word, */
    instant last_time;  /* and after the last */
    int64_t first_live; /* live bytes before the first word */
    int64_t highest_live;
    log_position highest_at; /* where the chunk first reaches that */
};

/* How often each event has named a kind. */
struct heap_tally {
    int64_t count[COUNTED_EVENTS];
};

/* The tallies of the kinds defined so far, kept every so often to bound a replay. */
struct heap_checkpoint {
    log_position position;
    struct heap_tally *tallies;
    size_t kind_count;
};

/* A kind that has live blocks at the end, from which a late position is reached backwards. */
struct survivor {
    kind_id kind;
    int64_t blocks;
};

struct heap_log {
    struct event_log base;
    struct heap_metrics metrics;
    instant tick;
    log_position length;
    ARRAY(int64_t) size_of_kind;
    ARRAY(site_id) site_of_kind;
    ARRAY(struct heap_chunk) chunks;
    ARRAY(struct heap_checkpoint) checkpoints;
    ARRAY(struct survivor) survivors;
    struct skylines *skylines;

    /* Of a snapshot: the writer's log owns checkpoints, skylines and all chunks but the last. */
    struct event_log *lender;
};

extern const struct event_log_ops heap_log_ops;

/* What an allocation or a free does to the live bytes. */
static inline int64_t word_change(uint32_t word, int64_t size)
{
    return word_event(word) == HEAP_ALLOCATE ? size : -size;
}

static inline int64_t tally_live_blocks(const struct heap_tally *tally)
{
    const int64_t *count = tally->count;
    return count[HEAP_ALLOCATE] - count[HEAP_FREE] - count[HEAP_FREE_TEMPORARY];
}

static inline void tally_add(struct heap_tally *sum, struct heap_tally added)
{
    sum->count[HEAP_ALLOCATE] += added.count[HEAP_ALLOCATE];
    sum->count[HEAP_FREE] += added.count[HEAP_FREE];
    sum->count[HEAP_FREE_TEMPORARY] += added.count[HEAP_FREE_TEMPORARY];
}

/* Reads a log, holding one chunk unpacked. */
struct heap_replay {
    const struct heap_log *log;
    struct progress *progress;
    ZSTD_DCtx *unpacker;
    size_t loaded_chunk;
    uint32_t words[CHUNK_WORDS + DELTA_GROUP];
};

struct word_run {
    const uint32_t *first;
    const uint32_t *end;
};

/* The live bytes at a position. */
struct heap_level {
    log_position position;
    int64_t live;
};

struct heap_replay *replay_new(const struct heap_log *log, struct progress *progress);

/* False if the work was cancelled, in which case the replay's answers mean nothing. */
bool replay_finish(struct heap_replay *replay);

/* Gives the words from *position up to `end` or the end of their chunk, and steps over them. */
bool replay_next(struct heap_replay *replay, log_position *position, log_position end,
                 struct word_run *run);

/* The position before the first event at or after this time. */
log_position replay_seek(struct heap_replay *replay, instant time);

/*
 * The first position from `from` to `to`, both included, with the most live bytes. Each chunk knows
 * its own highest, so at most the two at the ends are unpacked.
 */
struct heap_level replay_highest(struct heap_replay *replay, log_position from, log_position to);

/* The first and the last one between two positions; equal if there are fewer than two. */
struct checkpoint_pair {
    const struct heap_checkpoint *first;
    const struct heap_checkpoint *last;
};

struct checkpoint_pair heap_log_checkpoints_within(const struct heap_log *log, log_position from,
                                                   log_position to);

/* Adds the events between the two. */
void checkpoint_pair_tally(struct checkpoint_pair pair, struct heap_tally *tallies);

static inline void charge_metric(int64_t *const *costs, metric_id metric, site_id site,
                                 int64_t amount)
{
    if (metric != NO_ID && amount != 0)
        costs[metric][site] += amount;
}

/* Adds a kind's tally to every metric but the peak. */
static inline void heap_log_charge(const struct heap_log *log, kind_id kind,
                                   const struct heap_tally *tally, int64_t *const *costs)
{
    site_id site = log->site_of_kind.items[kind];
    int64_t size = log->size_of_kind.items[kind];
    charge_metric(costs, log->metrics.live, site, tally_live_blocks(tally) * size);
    charge_metric(costs, log->metrics.allocations, site, tally->count[HEAP_ALLOCATE]);
    charge_metric(costs, log->metrics.temporary, site, tally->count[HEAP_FREE_TEMPORARY]);
    charge_metric(costs, log->metrics.allocated, site, tally->count[HEAP_ALLOCATE] * size);
}

/* Counts from the last checkpoint, which is never so far back that these would overflow. */
struct recent_tally {
    uint32_t count[COUNTED_EVENTS];
};

/* A log as far as it is written, with the running sums at its end. */
struct heap_draft {
    struct heap_log *log;
    ARRAY(struct recent_tally) tallies;
    int64_t live;
    instant time;
    bool is_followed; /* a snapshot has been taken, and no early one */
};

/* From the log's start. */
static inline struct heap_tally heap_draft_tally(const struct heap_draft *draft, kind_id kind)
{
    const struct heap_log *log = draft->log;
    const uint32_t *recent = draft->tallies.items[kind].count;
    struct heap_tally tally = { { recent[0], recent[1], recent[2] } };
    if (log->checkpoints.count > 0 && kind < ARRAY_LAST(log->checkpoints).kind_count)
        tally_add(&tally, ARRAY_LAST(log->checkpoints).tallies[kind]);
    return tally;
}

/* Where a log was highest. A longer log has the same peak, or one in its new part. */
struct heap_peak {
    log_position position;
    int64_t *levels; /* by site */
    size_t site_count;
};

/* Gives the builder the log and its whole-run costs, moves the peak on, and ends the draft. */
void heap_draft_finish(struct heap_draft *draft, struct heap_peak *peak,
                       struct heap_metrics metrics, struct builder *builder);

/* A kind as one request sees it. Kinds that it leaves out have no size and go to a spare group. */
struct grouped_kind {
    kind_id id;
    uint32_t group;
    int64_t size;
};

/* Without a table, each site is a group. All from the last group on count as that one. */
struct kind_grouping {
    const int64_t *size_of_kind;
    const site_id *site_of_kind;
    const uint32_t *group_of_site;
    uint32_t last_group;
};

struct kind_grouping heap_log_grouping(const struct heap_log *log,
                                       const struct series_request *request);

static inline struct grouped_kind group_kind(struct kind_grouping grouping, kind_id kind)
{
    site_id site = grouping.site_of_kind[kind];
    uint32_t group = grouping.group_of_site ? grouping.group_of_site[site] : site;
    return (struct grouped_kind){
        .id = kind,
        .size = grouping.size_of_kind[kind] & -(int64_t)(group != NO_ID),
        .group = MIN(group, grouping.last_group),
    };
}

/* Adds each group's live bytes at a position to its level. */
void replay_group_levels(struct heap_replay *replay, log_position position,
                         struct kind_grouping grouping, int64_t *levels);

/* The series of live bytes, for a request that asks for the lowest too. */
bool heap_log_add_extremes(const struct heap_log *log, const struct series_request *request,
                           struct progress *progress);

/* The series of live bytes, for a request with one group. */
bool heap_log_add_levels(const struct heap_log *log, const struct series_request *request,
                         struct progress *progress);

bool heap_log_add_series(const struct event_log *base, const struct series_request *request,
                         struct progress *progress);

bool heap_log_list_level_changes(const struct event_log *base, struct time_range range,
                                 size_t bucket_count, struct level_changes *changes,
                                 struct progress *progress);
