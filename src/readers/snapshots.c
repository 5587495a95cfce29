#include "snapshots.h"

#include "counters/counters.h"
#include "foreign.h"

/* A pipe that ends sooner than this gives no snapshot. */
#define FIRST_DELAY (NANOSECONDS_PER_SECOND / 5)

/* For this long, more bytes may overturn weak evidence of a format. */
#define DOUBT_DELAY (NANOSECONDS_PER_SECOND / 2)

enum {
    READING_PER_SNAPSHOT = 9 /* so that snapshots take at most a tenth of the time */
};

static struct trace *take_snapshot(struct snapshots *snapshots)
{
    struct builder *fork = builder_fork(snapshots->builder);
    snapshots->finish(snapshots->reader, fork);

    /* What is wrong with a start is either mended by the rest, or reported at the end. */
    struct error ignored;
    struct trace *trace = builder_finish(fork, &ignored);
    if (!trace || !check_inlining(trace, &ignored)) {
        trace_free(trace);
        return NULL;
    }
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
    bool is_first_at_hand = snapshots->line == 0 && input->is_quiet && watcher->follows;
    if (!snapshots->finish || !watcher->is_asking || (start < snapshots->due && !is_first_at_hand))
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
    snapshots->due = end + (end - start) * READING_PER_SNAPSHOT;
}

void snapshots_init(struct snapshots *snapshots, struct trace_watcher *watcher,
                    struct builder *builder)
{
    *snapshots = (struct snapshots){
        .listener = { .follows = &watcher->follows, .between_lines = publish_if_due },
        .watcher = watcher,
        .builder = builder,
        .due = clock_nanoseconds() + FIRST_DELAY,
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
    for (;;) {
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
