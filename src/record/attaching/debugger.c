#include "debugger.h"

#include "safe_point.h"

#include "base/units.h"
#include "io/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    ANSWER_SECONDS = 30,
    CHECK_MILLISECONDS = 1,
};

#define START_MARK "<asked>"
#define SUCCESS_MARK "<succeeded>\n"
#define END_MARK "<answered>\n"

static const char *const SETTINGS[] = {
    "set prompt",
    "set confirm off",
    "set width 0",
    "set height 0",
    "set language c", /* whatever the code that it stops in */
    "set auto-load off",
    "set auto-solib-add off",
    "set debuginfod enabled off",
    "set debug-file-directory", /* reading those files would hold the process for long */
    "set print thread-events off",
    "set print frame-arguments none",
    "set backtrace past-main on",
    /* A signal that stopped gdb would leave a call half made. */
    "handle all nostop noprint pass",
    "handle SIGINT nostop noprint pass",
};

static bool has_ended(struct debugger *debugger)
{
    if (debugger->gdb != 0 && waitpid(debugger->gdb, NULL, WNOHANG) != 0)
        debugger->gdb = 0;
    return debugger->gdb == 0;
}

static struct span read_answer(struct debugger *debugger)
{
    struct stat status = { 0 };
    fstat(debugger->answers, &status);
    size_t room = (size_t)MAX(status.st_size - debugger->answered_length, 0);
    free(debugger->answer);
    debugger->answer = NEW_ARRAY(char, room + 1);
    ssize_t length = pread(debugger->answers, debugger->answer, room, debugger->answered_length);
    return (struct span){ debugger->answer, (size_t)MAX(length, 0) };
}

static bool report_answer(const struct debugger *debugger, struct span answer)
{
    string_list lines = { 0 };
    for (struct span line; span_next_line(&answer, &line);)
        if (line.length > 0)
            ARRAY_PUSH(lines, span_copy(line));
    char *text = string_list_join(&lines, " ");
    error_format(debugger->error, "gdb %s: %s", debugger->gdb ? "says" : "ended early",
                 *text ? text : "it gave no reason");
    free(text);
    string_list_free(&lines);
    return false;
}

static int64_t answer_deadline(void)
{
    return clock_nanoseconds() + ANSWER_SECONDS * NANOSECONDS_PER_SECOND;
}

static bool await_answer(struct debugger *debugger)
{
    for (int64_t deadline = answer_deadline(); clock_nanoseconds() < deadline;) {
        bool is_last_look = has_ended(debugger);
        struct span answer = read_answer(debugger);
        size_t length = answer.length;
        if (span_take_suffix(&answer, END_MARK)) {
            debugger->answered_length += (off_t)length;
            bool has_succeeded = span_take_suffix(&answer, SUCCESS_MARK);
            const char *mark = strstr(answer.start, START_MARK); /* prompts come before it */
            if (mark)
                answer = span_between(mark + strlen(START_MARK), span_end(answer));
            string_replace(&debugger->answer, span_copy(answer));
            return has_succeeded || report_answer(debugger, span_of(debugger->answer));
        }
        if (is_last_look)
            return report_answer(debugger, answer);
        poll(NULL, 0, CHECK_MILLISECONDS);
    }

    debugger->is_overdue = true;
    if (!debugger->is_calling)
        return error_set(debugger->error, "gdb did not answer within %d s", ANSWER_SECONDS);
    return error_set(debugger->error,
                     "a call in the process has not returned within %d s. gdb (process %ld) stays "
                     "until it does, and then lets go; killing gdb would crash the process",
                     ANSWER_SECONDS, (long)debugger->gdb);
}

/* An error ends a block of commands, so the mark of success is printed only if there was none. */
bool debugger_ask(struct debugger *debugger, const char *format, ...)
{
    if (debugger->is_overdue || debugger->gdb == 0)
        return false;

    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    va_list values;
    va_start(values, format);
    fputs("if 1\necho " START_MARK "\n", out);
    vfprintf(out, format, values);
    fputs("\necho <succeeded>\\n\nend\necho <answered>\\n\n", out);
    va_end(values);

    char *text = text_stream_close(&stream);
    bool is_sent = write(debugger->commands[1], text, strlen(text)) == (ssize_t)strlen(text);
    free(text);
    return is_sent ? await_answer(debugger) : error_set(debugger->error, "cannot write to gdb");
}

bool debugger_open(struct debugger *debugger, pid_t process, struct error *error)
{
    *debugger = (struct debugger){ process, .commands = { -1, -1 }, .error = error };
    debugger->answers = memory_file(span_of(""), error);
    if (debugger->answers < 0)
        return false;
    if (pipe2(debugger->commands, O_CLOEXEC) != 0)
        return error_set(error, "cannot make a pipe: %s", strerror(errno));

    string_list arguments = { 0 };
    string_list_add(&arguments, "gdb");
    string_list_add(&arguments, "-nx");
    string_list_add(&arguments, "-quiet");
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) {
        string_list_add(&arguments, "-iex");
        string_list_add(&arguments, SETTINGS[i]);
    }
    struct tool_streams streams = { debugger->commands[0], debugger->answers, debugger->answers };
    bool is_started = spawn_tool(&arguments, streams, &debugger->gdb, error);
    string_list_free(&arguments);
    if (!is_started)
        return error_prefix(error, "attaching needs the package gdb");

    /* Read before attaching, a large program's symbols do not hold it up. */
    char *restart = safe_point_restart_command();
    bool is_ready = debugger_ask(debugger, "define restart-waits\n%s\nend", restart);
    free(restart);
    if (is_ready)
        debugger_ask(debugger, "file /proc/%ld/exe", (long)process);
    return is_ready && !debugger->is_overdue;
}

void debugger_close(struct debugger *debugger)
{
    close(debugger->commands[0]);
    close(debugger->commands[1]);
    int64_t deadline = debugger->is_overdue ? 0 : answer_deadline();
    while (!has_ended(debugger) && clock_nanoseconds() < deadline)
        poll(NULL, 0, CHECK_MILLISECONDS);
    if (debugger->gdb != 0 && !debugger->is_calling)
        kill_tool(debugger->gdb);
    close(debugger->answers);
    free(debugger->answer);
}

bool debugger_attach(struct debugger *debugger)
{
    return debugger_ask(debugger, "attach %ld\nrestart-waits\nsharedlibrary",
                        (long)debugger->process);
}

bool debugger_detach(struct debugger *debugger)
{
    return debugger_ask(debugger, "detach");
}

bool debugger_call(struct debugger *debugger, const char *expression)
{
    if (debugger->is_overdue)
        return false;

    debugger->is_calling = true;
    bool has_returned = debugger_ask(debugger, "call (void) (%s)\nrestart-waits", expression);
    debugger->is_calling = debugger->is_overdue;
    return has_returned;
}
