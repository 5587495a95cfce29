#include "counter_file.h"

#include "base/secrets.h"
#include "model/recording_mark.h"

#include <errno.h>
#include <inttypes.h>
#include <time.h>
#include <unistd.h>

/*
 * New lines and the last line go out in one write, over the old last line. That is never longer,
 * since its numbers only grow.
 */
static void write_lines(struct counter_file *file, struct text_stream *lines, const char *state)
{
    long entries_length = ftell(lines->out);
    fputs(state, lines->out);
    ARRAY_EACH (counter, file->counters)
        fprintf(lines->out, " %" PRIu64 " %" PRId64, counter->sample_count, counter->last_sample);
    fputc('\n', lines->out);

    char *text = text_stream_close(lines);
    errno = ENOSPC; /* what a short write means */
    if (file->failure == 0 &&
        pwrite(file->descriptor, text, lines->length, file->entries_end) != (ssize_t)lines->length)
        file->failure = errno;
    file->entries_end += entries_length;
    free(text);
}

/* The difference of two unsigned numbers wraps below zero, and has the bits of the signed one. */
static enum counter_type stored_type(const struct counter_definition *definition)
{
    bool may_fall = definition->is_difference && definition->type == COUNTER_UNSIGNED;
    return may_fall ? COUNTER_SIGNED : definition->type;
}

static char *new_mark(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return string_format(RECORDING_MARK "%lld.%09ld-%ld\n", (long long)now.tv_sec, now.tv_nsec,
                         (long)getpid());
}

void counter_file_start(struct counter_file *file, int descriptor, const struct poller *poller,
                        const char *command, bool has_trace)
{
    static const char *const type_names[] = {
        [COUNTER_SIGNED] = "int", [COUNTER_UNSIGNED] = "uint", [COUNTER_REAL] = "double"
    };
    *file =
        (struct counter_file){ .mark = has_trace ? new_mark() : NULL, .descriptor = descriptor };
    ARRAY_EXTEND(file->counters, poller->counters.count, (struct written_counter){ 0 });

    struct text_stream lines;
    FILE *out = text_stream_open(&lines);
    fprintf(out, "stackdive-counters 1\n%scommand ", has_trace ? file->mark : "");
    char *masked = secrets_mask(command);
    text_write_printable(out, masked);
    free(masked);
    fputs(has_trace ? "\n" : "\nalone\n", out);
    ARRAY_EACH (counter, poller->counters) {
        const struct counter_definition *definition = counter->definition;
        fprintf(out, "counter %s %s %s ", type_names[stored_type(definition)],
                definition->bytes_per_unit > 0 ? UNIT_BYTES.name : UNIT_COUNT.name,
                definition->is_points ? "points" : "line");
        text_write_printable(out, definition->name);
        fputc('\n', out);
    }
    write_lines(file, &lines, "live");
}

static void write_entry(FILE *out, size_t index, instant time, const struct polled_counter *counter)
{
    fprintf(out, "%zu %" PRId64 " ", index, time);
    if (stored_type(counter->definition) == COUNTER_REAL)
        fprintf(out, "%.17g\n", counter->value.as_real);
    else if (stored_type(counter->definition) == COUNTER_SIGNED)
        fprintf(out, "%" PRId64 "\n", counter->value.as_signed);
    else
        fprintf(out, "%" PRIu64 "\n", counter->value.as_unsigned);
}

void counter_file_add_round(struct counter_file *file, const struct poller *poller, instant time)
{
    struct text_stream lines;
    FILE *out = text_stream_open(&lines);
    for (size_t i = 0; i < file->counters.count; i++) {
        const struct polled_counter *counter = &poller->counters.items[i];
        struct written_counter *written = &file->counters.items[i];
        if (!counter->has_value)
            continue;
        if (written->sample_count == 0 || written->value.as_unsigned != counter->value.as_unsigned)
            write_entry(out, i, time, counter);
        *written = (struct written_counter){ counter->value, written->sample_count + 1, time };
    }
    write_lines(file, &lines, "live");
}

int counter_file_finish(struct counter_file *file)
{
    struct text_stream lines;
    text_stream_open(&lines);
    write_lines(file, &lines, "done");
    ARRAY_FREE(file->counters);
    free(file->mark);
    return close(file->descriptor) != 0 && file->failure == 0 ? errno : file->failure;
}
