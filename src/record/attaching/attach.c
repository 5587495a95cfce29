/* Loading heaptrack into a running process, and ending its recording there. */
#include "../trace/heaptrack_tools.h"
#include "attachable.h"
#include "safe_point.h"
#include "stubs.h"

#include "io/launch.h"

#include <limits.h>
#include <poll.h>
#include <string.h>

#define LIBRARY "libheaptrack_inject.so"

enum {
    SETTLING_MILLISECONDS = 100,
    ASK_FOR_THREAD_VARIABLES = 10, /* RTLD_DI_TLS_DATA, which only glibc's headers have */
};

/* The C library's own call that loads the library named in $text; NULL on failure. */
static char *loading_expression(const struct heaptrack_tools *tools, struct error *error)
{
    string_list arguments = { 0 };
    string_list_format(&arguments, "%s/heaptrack_env", tools->programs);
    string_list_add(&arguments, "dlopen");
    string_list_add(&arguments, LIBRARY);
    char *answer, *expression = NULL;
    int status = run_tool(&arguments, span_of(""), &answer, NULL, error);
    const char *opening = strchr(answer, '"');
    if (opening)
        expression = string_format("$handle = (void *) %.*s$text%s", (int)(opening - answer),
                                   answer, strrchr(answer, '"') + 1);
    else if (status >= 0)
        error_format(error, "%s does not say how to load a library", arguments.items[0]);
    free(answer);
    string_list_free(&arguments);
    return expression;
}

/* After a call gdb must write the vector registers, which before version 14 fails on some CPUs. */
static bool check_registers(struct debugger *debugger)
{
    return debugger_ask(debugger, "if !$_isvoid($xmm7)\n"
                                  "set var $xmm7.v4_int32[0] ^= 1\n"
                                  "set var $xmm7.v4_int32[0] ^= 1\n"
                                  "end") ||
           error_prefix(debugger->error, "this gdb cannot restore the registers of this CPU after "
                                         "a call. Install gdb 14 or later");
}

static bool check_allocator(struct debugger *debugger)
{
    if (debugger_ask(debugger, "info address __asan_init") && !strstr(debugger->answer, " at 0x0 "))
        return error_set(debugger->error, "it is built with AddressSanitizer, whose allocator "
                                          "heaptrack cannot follow. Record a build without it");
    if (!debugger_ask(debugger, "info symbol malloc"))
        return false;
    return strstr(debugger->answer, ".so") ||
           error_set(debugger->error,
                     "it has an allocator such as jemalloc linked in, whose calls heaptrack cannot "
                     "see. Record a build that uses the system's malloc, or pass --counters-only");
}

/* Given a string, gdb would make a call of its own to find room for it, and never free that. */
static bool put_text(struct debugger *debugger, const char *text)
{
    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    for (const char *byte = text; *byte; byte++)
        fprintf(out, "\\%03o", (unsigned char)*byte);
    char *escaped = text_stream_close(&stream);
    bool is_put =
        debugger_ask(debugger, "set var {char[%zu]} $text = \"%s\"", strlen(text) + 1, escaped);
    free(escaped);
    return is_put;
}

static bool load_library(struct debugger *debugger, const struct heaptrack_tools *tools,
                         const char *expression)
{
    char *path = string_format("%s/" LIBRARY, tools->libraries);
    bool is_called = put_text(debugger, path) && debugger_call(debugger, expression) &&
                     debugger_ask(debugger, "output $handle != 0");
    free(path);
    if (!is_called)
        return false;
    if (text_equals(debugger->answer, "1"))
        return debugger_ask(debugger, "sharedlibrary libheaptrack_inject");

    return debugger_call(debugger, "$cause = (char *) dlerror()") &&
           debugger_ask(debugger, "printf \"%%s\", $cause") &&
           error_set(debugger->error, "it cannot load heaptrack: %s", debugger->answer);
}

/* The size in a line "0x7f3c0a10 - 0x7f3c0a11 is .tbss in /lib/libheaptrack_inject.so", or 0. */
static uint64_t size_of_thread_variables(const char *sections)
{
    for (struct span line, text = span_of(sections); span_next_line(&text, &line);) {
        if (span_contains(line, " is .tbss in ") && span_ends_with(line, LIBRARY)) {
            char *rest;
            uint64_t start = strtoull(line.start, &rest, 16);
            return strtoull(rest + strlen(" - "), NULL, 16) - start;
        }
    }
    return 0;
}

/*
 * The library's one variable for each thread says "ignore me". Even after a recording has ended,
 * a fork sets it for good in the child, as in the workers that a server starts on a reload.
 */
static bool heed_thread(struct debugger *debugger)
{
    if (!debugger_ask(debugger, "info files"))
        return false;
    if (size_of_thread_variables(debugger->answer) != sizeof(bool))
        return true;

    char *lookup = string_format("(int) dlinfo($handle, %d, $text)", ASK_FOR_THREAD_VARIABLES);
    bool is_heeded = debugger_ask(debugger, "set var *(char **) $text = 0") &&
                     debugger_call(debugger, lookup) &&
                     debugger_ask(debugger, "if *(char **) $text\n"
                                            "set var **(char **) $text = 0\n"
                                            "end");
    free(lookup);
    return is_heeded;
}

/* The thread may be just about to look at errno. */
static bool save_errno(struct debugger *debugger)
{
    return debugger_call(debugger, "$errno_place = (int *) __errno_location()") &&
           debugger_ask(debugger, "set var $saved_errno = *$errno_place + 0");
}

static void restore_errno(struct debugger *debugger)
{
    debugger_ask(debugger, "set var *$errno_place = $saved_errno");
}

static bool start_recording(struct debugger *debugger, const struct heaptrack_tools *tools,
                            const char *expression, const char *fifo)
{
    if (!safe_point_reach(debugger) || !check_allocator(debugger) || !check_registers(debugger) ||
        !save_errno(debugger))
        return false;

    bool was_loaded = attachable_has_library(debugger->process, LIBRARY);
    char *allocation = string_format("$text = (char *) malloc(%d)", 2 * PATH_MAX);
    bool has_room = debugger_call(debugger, allocation);
    free(allocation);

    /* A pause outlasts the recording that it ended. */
    bool is_started = has_room && load_library(debugger, tools, expression) &&
                      stubs_bypass(debugger, LIBRARY) && (!was_loaded || heed_thread(debugger)) &&
                      put_text(debugger, fifo) &&
                      debugger_call(debugger, "(void) heaptrack_resume()") &&
                      debugger_call(debugger, "(void) heaptrack_inject($text)");

    /* The first failure is the one to tell. */
    struct error cause = *debugger->error;
    if (has_room)
        debugger_call(debugger, "(void) free($text)");
    restore_errno(debugger);
    *debugger->error = cause;
    return is_started;
}

bool heaptrack_inject(const struct heaptrack_tools *tools, const char *fifo, pid_t pid,
                      struct error *error)
{
    char *expression = attachable_check(pid, fifo, error) ? loading_expression(tools, error) : NULL;
    bool is_started = false;
    if (expression) {
        struct debugger debugger;
        is_started = debugger_open(&debugger, pid, error) &&
                     start_recording(&debugger, tools, expression, fifo);
        debugger_close(&debugger);
    }
    free(expression);
    if (is_started)
        return true;

    if (strstr(error->message, "ptrace: "))
        error_prepend(error, "it must be yours and have no debugger, and kernel.yama.ptrace_scope "
                             "must be 0 unless you are root");
    return error_prefix(error, "cannot attach to process %ld", (long)pid);
}

/* Pausing takes no lock, so any place will do. */
static bool pause_recording(struct debugger *debugger)
{
    return debugger_attach(debugger) && debugger_call(debugger, "(void) heaptrack_pause()");
}

static bool stop_recording(struct debugger *debugger)
{
    if (!safe_point_reach(debugger) || !save_errno(debugger))
        return false;
    bool is_stopped = debugger_call(debugger, "(void) heaptrack_stop()");
    restore_errno(debugger);
    return is_stopped;
}

static bool run_step(pid_t pid, bool (*step)(struct debugger *))
{
    struct error ignored;
    struct debugger debugger;
    bool is_done = debugger_open(&debugger, pid, &ignored) && step(&debugger);
    debugger_close(&debugger);
    return is_done;
}

/* After the pause the threads leave heaptrack, where they otherwise spend most of their time. */
bool heaptrack_withdraw(pid_t pid)
{
    if (attachable_has_library(pid, LIBRARY) && run_step(pid, pause_recording)) {
        poll(NULL, 0, SETTLING_MILLISECONDS);
        if (run_step(pid, stop_recording))
            return true;
    }
    return !attachable_has_library(pid, LIBRARY);
}
