/*
 * Leak suspects: the lines of the user's own code that hold memory, ranked by how it grows. A stack
 * belongs to its innermost frame outside the allocator and the standard library, or, where that
 * line's callers differ, to the caller that grows.
 */
#pragma once

#include "analysis/suspects/trend.h"
#include "analysis/time/series.h"
#include "analysis/tree/node_frame.h"

struct suspect {
    label_id label;
    struct file_line source;
    label_id
        allocator; /* the function that allocates for it, if it is blamed as a caller; or NO_ID */
    uint32_t partner_count; /* of other lines that hold its memory in turn */
    struct trend trend;
    instant since;                 /* when its growth began */
    int64_t rate;                  /* bytes in each suspects_period */
    int64_t levels[TREND_BUCKETS]; /* the highest in each bucket */
    struct time_range range;       /* that the buckets divide */

    /*
     * The rate over at least a second, or an eighth of a short range. Or else the few blocks of a
     * request that is under way would outrun a real leak.
     */
    int64_t steady_rate;

    /* Set by suspects_compare. */
    bool grew_before;
    int64_t rate_before;

    /* The call path that does most for the trend. These are set by suspects_locate. */
    site_id site;
    node_id through; /* in the top-down tree */

    uint32_t owner; /* its group of sites */
};

/* Zeroed, it is empty. */
struct suspects {
    /* The growing by steady rate, those that grew in a base, the rising, the rest by size. */
    ARRAY(struct suspect) ranked;
    size_t growing_count;
    int64_t doubtful_rate; /* of the fastest rise that is within the noise of sampling */
    struct site_groups owners;
};

/* What rates are measured against: a minute, or the whole run where the axis is no time. */
struct rate_period {
    instant length;
    const char *symbol; /* "min" */
    const char *heading;
    const char *key; /* for programs */
    const char *since_key;
    struct unit since_unit; /* turns an instant into the number under that key */
};

struct rate_period suspects_period(const struct trace *trace);

/*
 * Over the query's subtree and range, without the stacks that leak or hide rules match. Each of
 * these replays the log, and returns false only when cancelled.
 */
bool suspects_rank(const struct result *result, struct suspects *suspects,
                   struct progress *progress);
bool suspects_locate(const struct result *result, struct suspects *suspects,
                     struct progress *progress);

/*
 * In a diff, adds to a ranking the rates in the base, and a row for each line that grew there and
 * is now gone. It comes before suspects_locate. False only when cancelled.
 */
bool suspects_compare(const struct result *result, struct suspects *suspects,
                      struct progress *progress);

/* What that takes: the ranking of the base alone, and the order of every ranking. */
bool suspects_rank_base(const struct result *result, struct suspects *suspects,
                        struct progress *progress);
void suspects_sort(struct suspects *suspects);

static inline bool suspect_is_gone(const struct suspect *suspect)
{
    return suspect->trend.shape == TREND_CHURN;
}

/* Whether it has one of the shapes that programs are told. */
static inline bool suspect_has_shape(const struct suspect *suspect)
{
    return !suspect_is_gone(suspect) && suspect->trend.shape != TREND_RISING &&
           suspect->trend.shape != TREND_UNCLEAR;
}

/* The one stack that does most for a suspect's trend. Unlike a call path, it has exact lines. */
struct suspect_stack {
    ARRAY(struct suspect_frame {
        label_id label;
        struct file_line source;
    })
    frames;             /* innermost first */
    size_t own;         /* the frame that is blamed */
    size_t stack_count; /* of the suspect's stacks that held anything */
};

/* Locates the suspect of that rank. False only when cancelled. The caller frees the frames. */
bool suspect_find_stack(const struct result *result, struct suspects *suspects, size_t rank,
                        struct suspect_stack *stack, struct progress *progress);

void suspects_free(struct suspects *suspects);

/* What the whole heap gained after the last snapshot that has stacks: no suspect accounts for it.
 */
int64_t suspects_unplaced_growth(const struct result *result);

/* That as a sentence, or NULL if there is none. The caller frees it. */
char *suspects_format_unplaced_growth(const struct result *result);

/* Of a located suspect, in the query's direction. */
node_id suspect_node(const struct result *result, const struct suspect *suspect);

/* What it is ranked by, unless it grows: the height of a spike or an unclear one, else what is
 * held. */
int64_t suspect_size(const struct suspect *suspect);

/* "2.10 MB/min", or "+4.00 MB" for one that is rising; else "". */
struct amount_text suspect_format_rate(const struct trace *trace, const struct suspect *suspect);
struct amount_text suspect_format_rate_before(const struct trace *trace,
                                              const struct suspect *suspect);

/* The name of its shape, or "gone". */
const char *suspect_shape_name(const struct suspect *suspect);

/* "Growing like a leak since 2 s: holds 3 MB, at most 3 MB". The caller frees it. */
char *suspect_format_verdict(const struct trace *trace, const struct suspect *suspect);

/* "9.00 s"; "" unless it grows. */
struct amount_text suspect_format_since(const struct trace *trace, const struct suspect *suspect);

/* "shop.cpp:18", then "via grab" for a caller; "" when unknown. The caller frees it. */
char *suspect_format_place(const struct result *result, const struct suspect *suspect,
                           bool has_directories);
