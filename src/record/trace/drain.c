#include "drain.h"

#include "base/progress.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum {
    PIPE_SIZE = 1024 * 1024,
    SHORT_READ = 32 * 1024,
    PADDING_LINE = 2048,
    TICK_MILLISECONDS = 50,

    /* Past the first, the program goes at the interpreter's pace, unless that stalls. */
    LONG_BACKLOG = 1024 * 1024,
    LONGEST_BACKLOG = 256 * 1024 * 1024,
};

#define PADDING_PERIOD (100 * NANOSECONDS_PER_MILLISECOND)
#define STALL (50 * NANOSECONDS_PER_MILLISECOND)

int64_t clock_of_line(const char *line)
{
    if (line[0] != 'c' || line[1] != ' ' || !isxdigit((unsigned char)line[2]))
        return -1;
    char *end;
    int64_t time = strtoll(line + 2, &end, 16);
    return *end == '\n' ? time : -1;
}

static size_t waiting(const struct drain *drain)
{
    return drain->whole - drain->sent;
}

static void close_interpreter(struct drain *drain)
{
    close(drain->interpreter);
    drain->interpreter = -1;
    drain->is_cut = true;
    ARRAY_FREE(drain->backlog);
    drain->sent = drain->whole = 0;
}

/* Whether whole lines begin with heaptrack's version and the program's path. */
static bool starts_stream(const char *line, const char *end)
{
    const char *next = line + 1;
    while (*next == ' ' || isxdigit((unsigned char)*next))
        next++;
    return line[1] == ' ' && next + 1 < end && next[0] == '\n' && next[1] == 'x';
}

/*
 * bash hands heaptrack's variables on, so what it runs may write to the FIFO too. No event has a
 * `v`, which makes the search quick. Returns NULL if there is none.
 */
static const char *find_second_stream(struct drain *drain, const char *start, const char *last)
{
    for (const char *at = start; (at = memchr(at, 'v', (size_t)(last - at))); at++) {
        if ((at > start && at[-1] != '\n') || !starts_stream(at, last))
            continue;
        if (drain->has_stream)
            return at;
        drain->has_stream = true;
    }
    return NULL;
}

/* Makes room for a line of our own among the whole ones. */
static char *insert_line(struct drain *drain, size_t position, size_t length)
{
    ARRAY_RESERVE(drain->backlog, drain->backlog.count + length);
    char *line = drain->backlog.items + position;
    memmove(line + length, line, drain->backlog.count - position);
    drain->whole += length;
    drain->backlog.count += length;
    return line;
}

static void mark_modules(struct drain *drain, size_t position)
{
    struct span mark = span_of(MODULE_MARK);
    for (;; position += mark.length) {
        const char *text = drain->backlog.items;
        const char *end =
            module_notes_ask(drain->modules, span_between(text + position, text + drain->whole));
        if (!end)
            return;
        position = (size_t)(end - text);
        memcpy(insert_line(drain, position, mark.length), mark.start, mark.length);
    }
}

/* Takes in the new whole lines, up to another stream or the first after the last millisecond. */
static void accept_lines(struct drain *drain)
{
    const char *start = drain->backlog.items + drain->whole;
    const char *last = memrchr(start, '\n', drain->backlog.count - drain->whole);
    if (!last)
        return;

    const char *end = find_second_stream(drain, start, last);
    if (end)
        drain->has_second_stream = drain->is_cut = true;
    else
        end = last + 1;

    int64_t limit = drain->last_millisecond;
    for (const char *line = start; limit < INT64_MAX && line < end;) {
        const char *next = (const char *)rawmemchr(line, '\n') + 1;
        if (clock_of_line(line) >= limit) {
            end = next;
            drain->is_cut = true;
        }
        line = next;
    }
    if (waiting(drain) == 0)
        drain->last_progress = clock_nanoseconds();
    drain->whole = (size_t)(end - drain->backlog.items);
    drain->needs_padding = true;
    mark_modules(drain, (size_t)(start - drain->backlog.items));
}

/*
 * heaptrack sends whole buffers, each short of full by less than a line, until an exit makes it
 * send the rest, which closes with an `R` line. No read ends inside a buffer.
 */
static void look_for_flush(struct drain *drain, struct span text)
{
    enum {
        BUFFER = 4096,
        LONGEST_EVENT = 128,
        MOST_TOLD_APART = 8
    };
    size_t buffers = (text.length + BUFFER - 1) / BUFFER;
    const char *before_last = memrchr(text.start, '\n', text.length - 1);
    if (buffers <= MOST_TOLD_APART && text.length < buffers * (BUFFER - LONGEST_EVENT))
        drain->has_seen_flush = true;
    drain->may_end_in_flush = buffers > MOST_TOLD_APART || !before_last || before_last[1] == 'R';
    drain->last_short_read = buffers <= MOST_TOLD_APART ? clock_nanoseconds() : 0;
}

/* As read. */
static ssize_t take_in(struct drain *drain)
{
    ARRAY_RESERVE(drain->backlog, drain->backlog.count + PIPE_SIZE);
    ssize_t length = read(drain->fifo, drain->backlog.items + drain->backlog.count, PIPE_SIZE);
    if (length > 0 && !drain->is_cut) {
        look_for_flush(
            drain, (struct span){ drain->backlog.items + drain->backlog.count, (size_t)length });
        drain->backlog.count += (size_t)length;
        drain->credit -= MIN(drain->credit, (size_t)length);
        accept_lines(drain);
    }
    return length;
}

/* Two lines of half the interpreter's buffer each, ahead of a line that is still partial. */
static void pad(struct drain *drain)
{
    for (int i = 0; i < 2; i++) {
        char *line = insert_line(drain, drain->whole, PADDING_LINE);
        memset(line, '~', PADDING_LINE);
        line[0] = '#';
        line[PADDING_LINE - 1] = '\n';
    }
    drain->needs_padding = false;
    drain->last_padding = clock_nanoseconds();
}

static void pass_on(struct drain *drain)
{
    ssize_t length = write(drain->interpreter, drain->backlog.items + drain->sent, waiting(drain));
    if (length < 0 && (errno != EAGAIN || waiting(drain) > LONGEST_BACKLOG)) {
        drain->has_given_up = true;
        close_interpreter(drain);
    }
    if (length <= 0)
        return;

    drain->last_progress = clock_nanoseconds();
    drain->sent += (size_t)length;
    drain->credit = waiting(drain) < LONG_BACKLOG ? 0 : drain->credit + (size_t)length / 2;
    if (drain->sent >= waiting(drain)) {
        drain->backlog.count -= drain->sent;
        memmove(drain->backlog.items, drain->backlog.items + drain->sent, drain->backlog.count);
        drain->whole -= drain->sent;
        drain->sent = 0;
    }
}

static bool may_read(const struct drain *drain)
{
    return drain->fifo >= 0 &&
           (drain->is_cut || waiting(drain) < LONG_BACKLOG || drain->credit >= PIPE_SIZE ||
            clock_nanoseconds() - drain->last_progress > STALL);
}

/* Returns how much came. */
static ssize_t serve_fifo(struct drain *drain)
{
    /* One read empties the pipe, so it gets all that was written before the order. */
    bool is_last = drain->ends_when_dry;
    ssize_t length = take_in(drain);
    if (length == 0) {
        close(drain->fifo);
        drain->fifo = -1;
    }
    if (length == 0 || is_last)
        drain->is_cut = true;
    return length;
}

static void *run(void *argument)
{
    struct drain *drain = argument;
    while (drain->fifo >= 0 || drain->interpreter >= 0) {
        struct pollfd ends[] = {
            { .fd = may_read(drain) ? drain->fifo : -1, .events = POLLIN },
            { .fd = waiting(drain) > 0 ? drain->interpreter : -1, .events = POLLOUT },
        };
        poll(ends, COUNT_OF(ends), drain->interpreter >= 0 ? TICK_MILLISECONDS : -1);
        ssize_t length = ends[0].fd >= 0 ? serve_fifo(drain) : 0;

        if (drain->needs_padding && !drain->is_cut &&
            clock_nanoseconds() - drain->last_padding > PADDING_PERIOD)
            pad(drain);
        if (waiting(drain) > 0)
            pass_on(drain);
        if (drain->is_cut && waiting(drain) == 0 && drain->interpreter >= 0)
            close_interpreter(drain);

        /* Waking a reader for every 4 kB would cost the program more than writing them. */
        if (length > 0 && length < SHORT_READ)
            poll(NULL, 0, 1);
    }
    ARRAY_FREE(drain->backlog);
    return NULL;
}

void drain_start(struct drain *drain, int fifo, int interpreter, struct module_notes *modules)
{
    *drain = (struct drain){
        .fifo = fifo, .interpreter = interpreter, .modules = modules, .last_millisecond = INT64_MAX
    };
    fcntl(fifo, F_SETPIPE_SZ, PIPE_SIZE);
    fcntl(interpreter, F_SETPIPE_SZ, PIPE_SIZE / 4);
    fcntl(fifo, F_SETFL, O_NONBLOCK);
    fcntl(interpreter, F_SETFL, O_NONBLOCK);
    drain->thread = thread_start(run, drain);
}

void drain_join(struct drain *drain)
{
    pthread_join(drain->thread, NULL);
}
