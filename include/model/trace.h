/* The tables that every format is read into: checked by builder_finish, and never changed after. */
#pragma once

#include "base/error.h"
#include "base/units.h"
#include "model/counters/counter.h"
#include "model/logs/event_log.h"
#include "model/mapping.h"
#include "model/moment.h"
#include "model/objects.h"
#include "model/string_table.h"

/* No metric's costs add up to more than this, ignoring signs, so no sum or difference overflows. */
#define COST_LIMIT (INT64_MAX / 2)

enum function_role {
    FUNCTION_PLAIN,
    FUNCTION_ENTRY,     /* such as main: views cut a stack above the innermost one */
    FUNCTION_TYPE,      /* no code, but the type of a site */
    FUNCTION_UNTRACKED, /* no code, but what a total differs by from a breakdown of another time */
};

struct function {
    string_id name; /* demangled; NO_STRING for all the unnamed code of a module */
    string_id module;
    string_id signature; /* only where the format keeps it apart from the name */
    enum function_role role;
    string_id counterpart;    /* the same module in the subject of a joined trace, if it has one */
    bool is_offset;           /* its name is module+0xSTART, which holds for one build only */
    bool is_finalizable;      /* a type that has a finalizer */
    bool passes_type_filters; /* a type that only names what is counted, such as a handle */
};

struct frame {
    function_id function;
    string_id file;
    uint32_t line; /* 0 when unknown */
};

/* One place in the code: a run of at least one frame, the innermost inlined one first. */
struct location {
    uint64_t address;
    uint32_t first_frame;
    uint32_t frame_count;
    mapping_id mapping; /* or NO_ID */
};

/* The stack without frames. It alone has no parent and no location. */
#define EMPTY_STACK ((stack_id)0)

/* A parent precedes its children. Equal stacks may be stored more than once. */
struct stack {
    stack_id parent;
    location_id location;
};

struct track {
    int64_t process; /* or rank; NO_PROCESS where the format has none */
    int64_t thread;
    string_id label;
};

#define NO_PROCESS INT64_MIN

/* What pprof calls a label. Samples with different tags are on different tracks. */
struct tag {
    track_id track;
    string_id key; /* neither is empty */
    string_id value;
};

/* The unit that has a cost. */
struct site {
    stack_id stack;
    track_id track;
    function_id type; /* shown below the frames: what was allocated, or compiled; or NO_ID */
};

enum metric_kind {
    METRIC_SUM,  /* accumulates over time */
    METRIC_LEAK, /* what is live at the end; leak rules apply to these alone */
    METRIC_PEAK, /* what was live when the whole was highest */
};

struct metric {
    char *name;
    struct unit unit;
    enum metric_kind kind;
    bool is_timed;    /* a log can give its costs for a range */
    bool is_snapshot; /* a range picks a moment, rather than counting from zero */
    bool is_held;     /* it weighs the objects of a heap dump */
    bool is_short;    /* some of it was not reported, so its total is only a lower bound */
    bool is_short_in_base;
    ARRAY(int64_t) costs; /* of the whole run, by site */
};

/* A frame that a reader has left out of a site's stack, and that rules still see. */
struct allocator_call {
    site_id site; /* from its recording's first_site */
    string_id name;
};

/* What one file contributed, or one series of them. */
struct recording {
    char *path;
    const char *format;
    char *command;           /* NULL when unknown */
    struct unit axis;        /* of instants */
    instant duration;        /* 0 when unknown; every event comes before it */
    int64_t sampling_period; /* mean bytes between samples, if its costs are estimates; else 0 */
    double share_read;       /* of finished files, if this is an early snapshot of them; else 0 */
    struct heap_moment moment;
    struct series_facts series;
    ARRAY(struct event_log *) logs;
    struct object_graph *objects; /* NULL without a heap dump */
    bool is_incomplete;           /* cut off or damaged, as one of the warnings explains */
    bool is_partial;              /* incomplete without a warning: reading it goes on */
    bool lacks_names;             /* its format has none, so they are looked for unasked */
    bool is_one_of_several;       /* processes that were recorded at once */
    bool lacks_workers;           /* they are in other files, which were not opened with it */
    string_id workers;            /* then their process numbers; not valid in a joined trace */

    /* Its place in the trace. The logs count sites from first_site, and have their own metrics. */
    bool is_base; /* its costs are subtracted, and stored so; those in its logs are not */
    site_id first_site;
    uint32_t site_count;
    track_id first_track;
    uint32_t track_count;
    int64_t peak_rss;       /* its own, which a merge's summed counter no longer tells */
    id_list joined_metrics; /* by the logs' metric id */
    id_list sites_of_new;   /* from first_site: those whose frame for operator new is left out */
    ARRAY(struct allocator_call) allocator_calls;
};

struct trace {
    struct string_table strings;
    ARRAY(struct function) functions;
    ARRAY(struct frame) frames;
    ARRAY(struct location) locations;
    ARRAY(struct mapping) mappings;
    ARRAY(struct segment) segments;
    ARRAY(struct stack) stacks;
    ARRAY(struct track) tracks;
    ARRAY(struct tag) tags; /* in the order of their tracks */
    ARRAY(struct site) sites;
    ARRAY(struct metric) metrics;
    metric_id default_metric;
    counter_list counters;              /* a base has none */
    ARRAY(struct recording) recordings; /* bases first, and so are their sites */

    string_list embedded_rules; /* lines of a rule file that the program carried */
    string_list builtin_rules;  /* those that the format's own tools apply */
    string_list counter_files;  /* those whose counters have been added */
    string_list warnings;

    const struct trace *lender; /* of a named trace: the one whose sites, costs and logs it uses */
};

/* What a trace can show beyond its stacks. All that is over time needs a duration, too. */
enum ability {
    HAS_TIMES = 1 << 0,     /* a metric that is timed */
    HAS_LIVE_HEAP = 1 << 1, /* and one of those is a level rather than a sum */
    HAS_COUNTERS = 1 << 2,
    HAS_SIZES = 1 << 3,  /* of single allocations */
    HAS_TRACKS = 1 << 4, /* more than one to choose from, a base's aside */
    HAS_SPREAD = 1 << 5, /* and they can be set side by side, as there is no base */
    HAS_OBJECTS = 1 << 6,
    HAS_OBJECT_TIMES = 1 << 7, /* every heap dump tells when its objects were allocated */
};

void trace_free(struct trace *trace);

/* Of a trace without a heap dump. The two share their logs, and may go to different threads. */
struct trace *trace_copy(const struct trace *original);

/*
 * A trace with strings, code, mappings and warnings of its own, and all else the lender's, which
 * must outlive it. It may be given its own stacks, and more sites_of_new.
 */
struct trace *trace_borrow(const struct trace *lender);

bool functions_are_equal(const struct function *left, const struct function *right);

/* Whether any recording is_partial. */
bool trace_is_partial(const struct trace *trace);

/* The largest of its recordings'. */
double trace_share_read(const struct trace *trace);

/* Whether it is only the start of finished files, and so no ground for a verdict. */
static inline bool trace_is_early(const struct trace *trace)
{
    return trace_share_read(trace) > 0;
}

/* Whether it has any of these. */
bool trace_has(const struct trace *trace, enum ability abilities);

/* NO_ID or NULL if there is none of that name. */
metric_id trace_find_metric(const struct trace *trace, const char *name);
const struct counter *trace_find_counter(const struct trace *trace, const char *name);

/* The name, or "name (2)" and so on if a counter has it. The caller frees it. */
char *trace_unused_counter_name(const struct trace *trace, const char *name);

/* NO_ID, with an error that lists the choices. In any format, "leaked" means its leak metric. */
metric_id trace_require_metric(const struct trace *trace, const char *name, struct error *error);

/* The first metric of a kind in bytes (Go lists its counts first), else in any unit, or NO_ID. */
metric_id trace_metric_of_kind(const struct trace *trace, enum metric_kind kind);

/* The metric that is_held; NO_ID without a heap dump. */
metric_id trace_held_metric(const struct trace *trace);

/* The recording that titles and charts describe: the first that is no base. */
const struct recording *trace_subject(const struct trace *trace);

/* How many recordings are no base: 1 unless files were merged. */
size_t trace_merged_count(const struct trace *trace);

/* NULL unless the trace is a diff. */
const struct recording *trace_base(const struct trace *trace);

/* Whether costs are missing or wrong, for any reason. */
bool recording_is_incomplete(const struct recording *recording);

/* Its path, or "standard input". */
const char *recording_name(const struct recording *recording);

/* What a recording's logs call one of the trace's metrics; NO_ID if they lack it. */
metric_id recording_own_metric(const struct recording *recording, metric_id joined);

/* That of the longest recording that is no base. */
instant trace_duration(const struct trace *trace);

/* The highest resident set size in bytes; 0 when unknown. */
int64_t trace_peak_rss(const struct trace *trace);

/* Whether its stack is a function with the role FUNCTION_UNTRACKED. Its cost may be negative. */
bool trace_site_is_untracked(const struct trace *trace, site_id site);

static inline const char *trace_text(const struct trace *trace, string_id id)
{
    return string_table_text(&trace->strings, id);
}

/* Walks a stack's frames from the innermost outwards, inlined ones included. */
struct frame_walk {
    const struct trace *trace;
    const struct stack *stacks;
    stack_id stack;
    uint32_t next_inlined;
};

static inline struct frame_walk trace_walk_frames(const struct trace *trace, stack_id stack)
{
    return (struct frame_walk){ .trace = trace, .stacks = trace->stacks.items, .stack = stack };
}

/* NULL after the outermost frame. */
const struct frame *frame_walk_next(struct frame_walk *walk);
