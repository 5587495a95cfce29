#include "snapshots.h"

#include "counters/counters.h"
#include "foreign.h"
#include "readers/load.h"

/* A pipe that ends sooner than this gives no snapshot. */
#define FIRST_DELAY (NANOSECONDS_PER_SECOND / 5)

/* For this long, more bytes may overturn weak evidence of a format. */
#define DOUBT_DELAY (NANOSECONDS_PER_SECOND / 2)

/* A finished file shows this soon, unless the rest takes less than the second of these. */
#define EARLY_DELAY (25 * NANOSECONDS_PER_MILLISECOND)
#define WAIT_WORTH_FILLING (NANOSECONDS_PER_SECOND / 4)

/* The last snapshot lives beside the whole trace, so large tables are copied only this far. */
#define LARGEST_SHARE_COPIED (1.0 / 16)

enum {
    READING_PER_SNAPSHOT = 9, /* so that snapshots take at most a tenth of the time */
    READING_PER_EARLY_SNAPSHOT = 30,
    FEW_ROWS = 50 * 1000,
};

bool early_snapshot_pays(bool is_first, double share, int64_t elapsed, size_t rows)
{
    return share > 0 && (double)elapsed * (1 - share) >= WAIT_WORTH_FILLING * share &&
           (is_first || rows <= FEW_ROWS || share <= LARGEST_SHARE_COPIED);
}

static double share_read(const struct builder *builder)
{
    const struct progress *progress = builder_progress(builder);
    return (double)progress->done / (double)MAX(progress->total, 1);
}

static bool is_due(const struct snapshots *snapshots, const struct input *input, int64_t now)
{
    bool is_first = snapshots->line == 0;
    if (!snapshots->watcher->is_early)
        return now >= snapshots->due ||
               (is_first && input->is_quiet && snapshots->watcher->follows);

    const struct trace *trace = builder_trace(snapshots->builder);
    return now >= snapshots->due && trace->sites.count > 0 &&
           early_snapshot_pays(is_first, share_read(snapshots->builder), now - snapshots->start,
                               trace->stacks.count + trace->sites.count);
}

static struct trace *take_snapshot(struct snapshots *snapshots)
{
    struct builder *fork = builder_fork(snapshots->builder);
    if (snapshots->watcher->is_early)
        builder_set_share_read(fork, share_read(fork));
    snapshots->finish(snapshots->reader, fork);

    /* What is wrong with a start is either mended by the rest, or reported at the end. */
    struct error ignored;
    struct trace *trace = builder_finish(fork, &ignored);
    if (!trace || !check_inlining(trace, &ignored)) {
        trace_free(trace);
        return NULL;
    }
    if (snapshots->watcher->is_early)
        return trace;
    counters_add_beside(trace, builder_recording(snapshots->builder)->path, &snapshots->counters);
    if (snapshots->watcher->is_alone)
        counters_add_named(trace, snapshots->watcher->counter_files, &snapshots->counters);
    return trace;
}

static void publish_if_due(struct input_listener *listener, const struct input *input)
{
    struct snapshots *snapshots = (struct snapshots *)listener;
    struct trace_watcher *watcher = snapshots->watcher;
    int64_t start = clock_nanoseconds();
    if (!snapshots->finish || !watcher->is_asking || !is_due(snapshots, input, start))
        return;
    uint64_t edition =
        counters_edition(builder_recording(snapshots->builder)->path, watcher->counter_files);
    if (input->line == snapshots->line && edition == snapshots->counters_edition)
        return;

    struct trace *trace = take_snapshot(snapshots);
    if (trace) {
        watcher->is_asking = false;
        watcher->receive(watcher, trace);
    }
    int64_t end = clock_nanoseconds();
    snapshots->line = input->line;
    snapshots->counters_edition = edition;
    snapshots->due = end + (end - start) * (watcher->is_early ? READING_PER_EARLY_SNAPSHOT
                                                              : READING_PER_SNAPSHOT);
}

void snapshots_init(struct snapshots *snapshots, struct trace_watcher *watcher,
                    struct builder *builder)
{
    int64_t now = clock_nanoseconds();
    *snapshots = (struct snapshots){
        .listener = { .follows = watcher->is_early ? NULL : &watcher->follows,
                      .between_lines = publish_if_due },
        .watcher = watcher,
        .builder = builder,
        .start = now,
        .due = now + (watcher->is_early ? EARLY_DELAY : FIRST_DELAY),
    };
}

void snapshots_free(struct snapshots *snapshots)
{
    growing_counters_free(&snapshots->counters);
}

void snapshots_offer(struct input *input, snapshot_finisher *finish, void *reader)
{
    struct snapshots *snapshots = (struct snapshots *)input->listener;
    if (!snapshots)
        return;
    snapshots->finish = finish;
    snapshots->reader = reader;
}

bool trace_gives_snapshots(const char *path)
{
    char *buffer = memory_resize(NULL, RECOGNITION_LENGTH + INPUT_PADDING, 1);
    const char *file = text_equals(path, "-") ? "/dev/stdin" : path;
    const struct reader *reader =
        reader_of_start(all_readers, input_sample(file, buffer, RECOGNITION_LENGTH));
    free(buffer);
    return reader && reader->gives_snapshots;
}

/* A format of lines is judged by the whole ones alone. */
static const struct reader *reader_so_far(const struct input *input, enum certainty *certainty)
{
    struct span start = input_whole_lines(input);
    const struct reader *reader = reader_of_start(all_readers, start);
    if (!reader || !reader->gives_snapshots) {
        start = span_between(input->cursor, input->end);
        reader = reader_of_start(all_readers, start);
        reader = reader && reader->gives_snapshots ? NULL : reader;
    }
    *certainty = reader ? reader->recognise(start) : CERTAINTY_NONE;
    return reader;
}

struct span snapshots_await_start(struct input *input)
{
    const struct reader *reader = NULL;
    enum certainty certainty = CERTAINTY_NONE;
    int64_t since = 0;
    size_t judged = 0;
    while (input->listener->follows) {
        struct span start = span_between(input->cursor, input->end);
        if (start.length >= RECOGNITION_LENGTH || input->ending != INPUT_MORE)
            return start;

        if (start.length > judged) {
            const struct reader *earlier = reader;
            reader = reader_so_far(input, &certainty);
            since = reader == earlier ? since : clock_nanoseconds();
            judged = start.length;
            if (!reader && foreign_is_known(start))
                break;
        }
        if (reader && (certainty > CERTAINTY_GUESS || clock_nanoseconds() - since > DOUBT_DELAY)) {
            if (reader->gives_snapshots)
                return input_whole_lines(input);
            break;
        }
        input_await(input);
    }
    input_stop_following(input);
    return input_peek(input, RECOGNITION_LENGTH);
}
