#include "store.h"

#include "base/progress.h"
#include "drain.h"
#include "model/recording_mark.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum {
    BUFFER_SIZE = 64 * 1024,
    FLUSH_MILLISECONDS = 100,
};

/* After a failure the text is still read, so that the interpreter goes on. */
static void compress(struct store *store, struct span text, ZSTD_EndDirective directive)
{
    char packed[BUFFER_SIZE];
    ZSTD_inBuffer in = { .src = text.start, .size = text.length };
    for (bool has_more = true; has_more && store->failure == 0;) {
        ZSTD_outBuffer out = { .dst = packed, .size = sizeof packed };
        size_t held_back = ZSTD_compressStream2(store->compressor, &out, &in, directive);
        if (ZSTD_isError(held_back))
            memory_require(NULL);
        if (fwrite(packed, 1, out.pos, store->file) != out.pos || fflush(store->file) != 0)
            store->failure = errno;
        else
            store->gauges->file_bytes += (int64_t)out.pos;
        has_more = in.pos < in.size || (directive != ZSTD_e_continue && held_back > 0);
    }
}

static void put(struct store *store, struct span text)
{
    compress(store, text, ZSTD_e_continue);
}

/* heaptrack writes its numbers in lower-case hex. */
static uint64_t first_number(const char *line)
{
    uint64_t number = 0;
    for (const char *digit = line + 2; *digit > ' '; digit++)
        number = number * 16 + (uint64_t)(*digit <= '9' ? *digit - '0' : *digit - 'a' + 10);
    return number;
}

static void count_event(struct store *store, const char *line)
{
    if (line[0] == 'a') {
        ARRAY_PUSH(store->sizes, (int64_t)(first_number(line) & INT64_MAX >> 16));
    } else if (line[0] == '+' || line[0] == '-') {
        uint64_t kind = first_number(line);
        int64_t size = kind < store->sizes.count ? store->sizes.items[kind] : 0;
        store->allocations += line[0] == '+';
        store->live_bytes += line[0] == '+' ? size : -size;
    }
}

static void put_time(struct store *store, int64_t time)
{
    char line[32];
    snprintf(line, sizeof line, "c %" PRIx64 "\n", (uint64_t)time);
    put(store, span_of(line));
    store->held_millisecond = 0;
}

/* The library's clock runs from its first use in the process, which may be an earlier recording. */
static void put_clock(struct store *store, int64_t time)
{
    if (!store->has_clock && store->moves_clock)
        store->clock_shift = store->first_millisecond - time;
    store->has_clock = true;

    time = MAX(time + store->clock_shift, 0);
    int64_t closing = store->closing_millisecond;
    if (closing > 0 && time > closing)
        store->held_millisecond = time;
    else
        put_time(store, time);
}

static void put_module(struct store *store)
{
    char *note = module_notes_take(store->modules);
    if (note)
        put(store, span_of(note));
    free(note);
}

static void put_lines(struct store *store, const char *start, const char *end)
{
    /* The first line stays heaptrack's own, by which other tools know the format. */
    if (store->head) {
        const char *second = (const char *)rawmemchr(start, '\n') + 1;
        put(store, span_between(start, second));
        put(store, span_of(store->head));
        string_replace(&store->head, NULL);
        start = second;
    }
    for (const char *line = start, *next; line < end; line = next) {
        next = (const char *)rawmemchr(line, '\n') + 1;
        int64_t time = line[0] == 'c' ? clock_of_line(line) : -1;
        if (time >= 0 ||
            (line[0] == '#' && span_starts_with(span_between(line, next), PADDING_START))) {
            put(store, span_between(start, line));
            start = next;
            if (time >= 0)
                put_clock(store, time);
        } else if (line[0] == '#' && span_equals(span_between(line, next), MODULE_MARK)) {
            put(store, span_between(start, line));
            start = next;
            put_module(store);
        } else if (next - line > 3 && line[1] == ' ') {
            if (store->held_millisecond > 0 && (line[0] == '+' || line[0] == '-')) {
                put(store, span_between(start, line));
                start = line;
                put_time(store, store->held_millisecond);
            }
            count_event(store, line);
        }
    }
    put(store, span_between(start, end));
    store->gauges->allocations = store->allocations;
    store->gauges->live_bytes = store->live_bytes;
}

/* False at the end of the text, whose last line is dropped if it is partial. */
static bool pump(struct store *store)
{
    ARRAY_RESERVE(store->unread, store->unread.count + BUFFER_SIZE);
    char *text = store->unread.items;
    ssize_t length = read(store->text, text + store->unread.count, BUFFER_SIZE);
    if (length <= 0)
        return false;

    const char *last = memrchr(text + store->unread.count, '\n', (size_t)length);
    store->unread.count += (size_t)length;
    store->text_length += (uint64_t)length;
    if (last) {
        put_lines(store, text, last + 1);
        store->unread.count -= (size_t)(last + 1 - text);
        memmove(text, last + 1, store->unread.count);
    }
    return true;
}

static void put_notes(struct store *store)
{
    pthread_mutex_lock(&store->lock);
    string_list notes = store->notes;
    store->notes = (string_list){ 0 };
    pthread_mutex_unlock(&store->lock);

    ARRAY_EACH (note, notes)
        put(store, span_of(*note));
    string_list_free(&notes);
}

static void *run(void *argument)
{
    struct store *store = argument;
    struct pollfd source = { .fd = store->text, .events = POLLIN };
    for (instant next_flush = 0; poll(&source, 1, FLUSH_MILLISECONDS) <= 0 || pump(store);) {
        if (clock_nanoseconds() < next_flush)
            continue;

        /* Before the first time, a note might land inside a command of several lines. */
        if (store->has_clock)
            put_notes(store);
        compress(store, span_of(""), ZSTD_e_flush);
        next_flush = clock_nanoseconds() + FLUSH_MILLISECONDS * NANOSECONDS_PER_MILLISECOND;
    }
    store->has_ended = true;
    return NULL;
}

void store_start(struct store *store)
{
    store->compressor = memory_require(ZSTD_createCCtx());
    pthread_mutex_init(&store->lock, NULL);
    store->thread = thread_start(run, store);
}

void store_add_note(struct store *store, const char *kind, const char *text)
{
    char *printable = text_printable(text);
    pthread_mutex_lock(&store->lock);
    string_list_format(&store->notes, RECORDING_NOTE "%s %s\n", kind, printable);
    pthread_mutex_unlock(&store->lock);
    free(printable);
}

int store_finish(struct store *store)
{
    pthread_join(store->thread, NULL);
    put_notes(store);
    compress(store, span_of(""), ZSTD_e_end);
    if (fclose(store->file) != 0 && store->failure == 0)
        store->failure = errno;

    close(store->text);
    ZSTD_freeCCtx(store->compressor);
    ARRAY_FREE(store->unread);
    ARRAY_FREE(store->sizes);
    free(store->head);
    return store->failure;
}
