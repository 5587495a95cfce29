/* A log with the reports of LeakSanitizer, memcheck or memleak among any other text. */
#include "leaks.h"

#include "../words.h"
#include "dialect.h"
#include "sieve.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>

/* A log that is copied from a web page has these. */
#define NO_BREAK_SPACE "\xc2\xa0"

static const struct dialect *const dialects[] = {
    &sanitizer_dialect,
    &memcheck_dialect,
    &memcheck_xml_dialect,
    &memleak_dialect,
};

typedef ARRAY(char) line_buffer;

static struct sieve every_mark;

static void gather_marks(void)
{
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        sieve_add(&every_mark, dialects[i]->marks);
}

static const struct sieve *marks(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, gather_marks);
    return &every_mark;
}

/* Trimmed, without a terminal's escapes, and with plain spaces. It may lie in the buffer. */
static struct span plain_line(struct span line, line_buffer *buffer)
{
    if (!span_contains(line, "\033") && !span_contains(line, NO_BREAK_SPACE))
        return span_trim(line);

    buffer->count = 0;
    while (line.length > 0) {
        if (span_take_prefix(&line, "\033[")) {
            while (take_digits(&line).length > 0 || span_take_prefix(&line, ";"))
                continue;
        } else if (span_starts_with(line, NO_BREAK_SPACE)) {
            ARRAY_PUSH(*buffer, ' ');
            line = span_skip(line, 1);
        } else {
            ARRAY_PUSH(*buffer, *line.start);
        }
        line = span_skip(line, 1);
    }
    return span_trim((struct span){ buffer->items, buffer->count });
}

bool leak_log_is_proved_by(struct span line)
{
    if (!sieve_find(marks(), line))
        return false;

    line_buffer buffer = { 0 };
    line = plain_line(line, &buffer);
    bool is_proof = false;
    for (size_t i = 0; i < COUNT_OF(dialects) && !is_proof; i++)
        is_proof = dialects[i]->is_proof(line);
    ARRAY_FREE(buffer);
    return is_proof;
}

bool leak_log_may_start(struct span start)
{
    enum {
        TELLING_LENGTH = 512,
        MOST_STRAY_BYTES = 8,
    };
    static const char usual[] = "\b\t\n\r\033";
    size_t stray = 0;
    for (size_t i = 0; i < MIN(start.length, TELLING_LENGTH); i++)
        stray +=
            (unsigned char)start.start[i] < ' ' && !memchr(usual, start.start[i], sizeof usual - 1);
    return starts_as_text(start) || (stray <= MOST_STRAY_BYTES && span_contains(start, "\n"));
}

bool leak_log_is_at(const char *path)
{
    struct input input;
    struct error ignored;
    if (!input_open(&input, path, NULL, &ignored))
        return false;

    input.stops_at = leak_log_is_proved_by;
    struct span line;
    do
        sieve_skip_lines(marks(), &input);
    while (input_next_line(&input, &line));
    input_close(&input);
    return input.has_stopped;
}

static enum certainty recognise(struct span start)
{
    if (!leak_log_may_start(start))
        return CERTAINTY_NONE;
    for (struct span line; span_next_line(&start, &line);)
        if (leak_log_is_proved_by(line))
            return CERTAINTY_RECORD;
    return CERTAINTY_NONE;
}

static void read_lines(struct leak_log *log)
{
    void *states[COUNT_OF(dialects)];
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        states[i] = NEW_ARRAY(char, dialects[i]->state_size);

    line_buffer buffer = { 0 };
    bool is_busy[COUNT_OF(dialects)] = { false };
    sieve_skip_lines(marks(), log->input);
    for (struct span line; input_next_line(log->input, &line);) {
        line = plain_line(line, &buffer);
        bool is_marked = log->input->has_partial_line || sieve_find(marks(), line);
        bool is_any_busy = false;
        for (size_t i = 0; i < COUNT_OF(dialects); i++) {
            if (is_busy[i] || is_marked)
                is_busy[i] = dialects[i]->read_line(states[i], log, line);
            is_any_busy |= is_busy[i];
        }
        if (!is_any_busy)
            sieve_skip_lines(marks(), log->input);
    }
    ARRAY_FREE(buffer);

    for (size_t i = 0; i < COUNT_OF(dialects); i++) {
        dialects[i]->finish(states[i], log);
        free(states[i]);
    }
}

static bool explain_lack_of_result(const struct leak_log *log, struct error *error)
{
    if (log->findings.checks.count == 0)
        return error_set(error,
                         "line %" PRIu64
                         ": no leak check ran: the process aborts before it; mend that error first",
                         log->abort_line);

    const struct leak_check *check = log->findings.checks.items;
    return error_set(error, "line %" PRIu64 ": no leak check ran: %s", check->line,
                     check->checker == CHECKER_SANITIZER
                         ? "LeakSanitizer failed, as it does under a debugger or strace; run the "
                           "program without those"
                         : "memcheck's report ends before it; let the program exit under "
                           "--leak-check=full, with --trace-children=yes if it starts another");
}

bool leak_log_search(struct input *input, struct builder *builder, bool *is_found,
                     struct error *error)
{
    struct leak_log log = {
        .input = input, .builder = builder, .findings.builder = builder, .stacker.builder = builder
    };
    read_lines(&log);

    /* A log may end anywhere. Each report knows whether it is whole. */
    input->has_partial_line = false;

    bool has_result = findings_have_result(&log.findings);
    *is_found = log.findings.checks.count > 0 || log.has_snapshots || log.abort_line > 0;
    bool is_read =
        has_result || log.has_snapshots || (*is_found && explain_lack_of_result(&log, error));
    if (log.findings.checks.count > 0)
        findings_charge(&log.findings);
    damage_report(&log.findings.damage, builder);
    if (log.abort_line > 0)
        builder_warn(builder, "at line %" PRIu64 " a process aborts before its leak check",
                     log.abort_line);
    findings_free(&log.findings);
    stacker_free(&log.stacker);
    return is_read;
}

static bool read_log(struct input *input, struct builder *builder, struct error *error)
{
    bool is_found;
    return leak_log_search(input, builder, &is_found, error) ||
           (!is_found && error_set(error, "no leak check ran: Valgrind's XML is cut off, or is "
                                          "another tool's; run it with --tool=memcheck"));
}

const struct reader leak_log_reader = {
    .name = "leak report",
    .recognise = recognise,
    .read = read_log,
};
