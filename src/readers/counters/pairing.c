/*
 * Whether a counter file was recorded with the trace that has its name.
 * The mark that `record` puts in both files decides. Files without one, as version 0.1.0 wrote
 * them, are a pair unless their commands, clocks, resident sizes or dates say otherwise.
 */
#include "counters.h"

#include "model/recording_mark.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

enum {
    HEAD_LENGTH = 8 * 1024,      /* holds the records before a trace's first allocation */
    WHOLE_COMMAND_LENGTH = 2000, /* both recorders cut a long command, at different places */
    RSS_SLACK = 8 * 1000 * 1000,
};

/* The two clocks start apart, and far apart when gdb has to attach and detach. */
#define CLOCK_SLACK (NANOSECONDS_PER_SECOND / 2)
#define ATTACHED_CLOCK_SLACK (60 * NANOSECONDS_PER_SECOND)

/* An idle program that is killed loses this much of its trace with heaptrack's buffer. */
#define LONGEST_LOST_END (4 * NANOSECONDS_PER_SECOND)

struct head {
    char *mark; /* NULL without one */
    bool is_attached;
};

static struct head read_head(const char *path)
{
    struct head head = { 0 };
    char buffer[HEAD_LENGTH + INPUT_PADDING];
    struct span text = input_sample(path, buffer, HEAD_LENGTH);
    for (struct span line; span_next_line(&text, &line);) {
        line = span_trim(line);
        head.is_attached |= span_equals(line, "A");
        if (!head.mark && span_take_prefix(&line, RECORDING_MARK))
            head.mark = span_copy(line);
    }
    return head;
}

bool pairing_marks_differ(const char *trace_path, const char *counters_path)
{
    struct head trace = read_head(trace_path);
    struct head counters = read_head(counters_path);
    bool differ = !text_equals(trace.mark, counters.mark);
    free(trace.mark);
    free(counters.mark);
    return differ;
}

/* A script's interpreter and folder come before the words that were typed. */
static bool ends_with_command(struct span longer, struct span command)
{
    bool is_cut = longer.length > WHOLE_COMMAND_LENGTH && command.length > WHOLE_COMMAND_LENGTH;
    size_t length = is_cut ? WHOLE_COMMAND_LENGTH : command.length;
    for (size_t i = 0; i + length <= longer.length; i++)
        if ((i == 0 || strchr(" /", longer.start[i - 1])) &&
            (is_cut || i + length == longer.length) &&
            memcmp(longer.start + i, command.start, length) == 0)
            return true;
    return false;
}

static bool commands_agree(const struct recording *traced, const struct recording *counted)
{
    if (!traced->command || !counted->command)
        return false;

    char *printable = text_printable(traced->command);
    struct span left = span_trim(span_of(printable));
    struct span right = span_trim(span_of(counted->command));

    /* A trace that ends within its header keeps one line of the command. */
    const char *line_feed = strstr(right.start, "\\n");
    if (line_feed && !span_contains(left, "\\n"))
        right = span_trim(span_between(right.start, line_feed));

    bool agree = ends_with_command(left, right) || ends_with_command(right, left);
    free(printable);
    return agree;
}

/* Both read the kernel's figure, so most of the readings lie within what the trace saw. */
static bool resident_sizes_agree(const struct trace *trace, const struct trace *counters)
{
    const struct counter *own = trace_find_counter(trace, COUNTER_RSS);
    const struct counter *lent = trace_find_counter(counters, COUNTER_RSS);
    struct counter_summary seen;
    if (!own || !lent || !unit_is_bytes(&lent->unit) || !counter_summarize(own, WHOLE_RUN, &seen))
        return true;

    double lowest = counter_quantity(own, seen.lowest) / 2 - RSS_SLACK;
    double highest = counter_quantity(own, seen.highest) * 2 + RSS_SLACK;
    int64_t votes = 0;
    for (size_t i = 0; i < lent->runs.count; i++) {
        const struct counter_run *run = &lent->runs.items[i];
        double size = counter_quantity(lent, run->value);
        bool is_before_start = i == 0 && size < lowest;
        if (run->start <= own->last_sample && !is_before_start)
            votes += size >= lowest && size <= highest ? 1 : -1;
    }
    return votes >= 0;
}

/* `record` streams one zstd frame without a checksum; heaptrack's script and zstd add one. */
static bool is_packed_by_record(const char *path)
{
    static const char header[] = { '\x28', '\xb5', '\x2f', '\xfd', 0 };
    char start[sizeof header];
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    bool is_ours =
        fread(start, sizeof start, 1, file) == 1 && memcmp(start, header, sizeof header) == 0;
    fclose(file);
    return is_ours;
}

static double nanoseconds_between(struct statx_timestamp from, struct statx_timestamp to)
{
    return ((double)to.tv_sec - (double)from.tv_sec) * (double)NANOSECONDS_PER_SECOND +
           ((double)to.tv_nsec - (double)from.tv_nsec);
}

/* A pair is closed at one moment. Runs that follow each other end a run's length apart. */
static bool are_written_apart(const struct recording *traced, const struct recording *counted)
{
    struct statx left, right;
    if (statx(AT_FDCWD, traced->path, 0, STATX_MTIME, &left) != 0 ||
        statx(AT_FDCWD, counted->path, 0, STATX_MTIME, &right) != 0)
        return false;
    instant shorter = MIN(traced->duration, counted->duration);
    return fabs(nanoseconds_between(left.stx_mtime, right.stx_mtime)) >
           (double)MAX(shorter / 2, NANOSECONDS_PER_SECOND / 10);
}

/* A file that was filled faster than its run went has the date of its copying. */
static bool may_be_dated_by_copying(const struct recording *counted)
{
    struct statx status;
    if (statx(AT_FDCWD, counted->path, 0, STATX_BTIME | STATX_MTIME, &status) != 0 ||
        !(status.stx_mask & STATX_BTIME))
        return true;
    double filling = nanoseconds_between(status.stx_btime, status.stx_mtime);
    return filling >= 0 && filling < (double)counted->duration / 2;
}

static const char *objection_to_unmarked(const struct trace *trace, const struct trace *counters,
                                         bool is_attached)
{
    const struct recording *traced = trace_subject(trace);
    const struct recording *counted = trace_subject(counters);
    if (!text_equals(traced->format, "heaptrack") || !commands_agree(traced, counted))
        return "it does not name the command of this trace";
    if (!resident_sizes_agree(trace, counters))
        return "its resident size is not that of this trace";

    /* Counters that are cut off, or still growing, may end at any time. */
    if (counted->is_incomplete)
        return NULL;
    instant overhang = counted->duration - traced->duration;
    if (-overhang > (is_attached ? ATTACHED_CLOCK_SLACK : CLOCK_SLACK))
        return "it is of a shorter run";

    /* Copying sets dates too, so they only settle a doubt. */
    bool is_doubtful = !is_packed_by_record(traced->path) ||
                       (overhang > LONGEST_LOST_END && !may_be_dated_by_copying(counted));
    return is_doubtful && are_written_apart(traced, counted) ? "it was written at another time"
                                                             : NULL;
}

const char *pairing_objection(const struct trace *trace, const struct trace *counters)
{
    struct head own = read_head(trace_subject(trace)->path);
    struct head other = read_head(trace_subject(counters)->path);
    const char *objection = NULL;
    if (!text_equals(own.mark, other.mark))
        objection = "it was not recorded with this trace";
    else if (!own.mark)
        objection = objection_to_unmarked(trace, counters, own.is_attached);
    free(own.mark);
    free(other.mark);
    return objection;
}
