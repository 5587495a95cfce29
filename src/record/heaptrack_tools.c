#include "heaptrack_tools.h"

#include "io/input.h"
#include "io/launch.h"

#include <string.h>
#include <unistd.h>

enum {
    SCRIPT_LENGTH = 64 * 1024
};

/* With links followed; NULL if it is not on the PATH. */
static char *find_program(const char *name)
{
    char *found = NULL;
    for (const char *rest = getenv("PATH"); rest && *rest && !found;) {
        size_t length = strcspn(rest, ":");
        char *candidate =
            string_format("%.*s/%s", (int)MAX(length, 1), length > 0 ? rest : ".", name);
        if (access(candidate, X_OK) == 0)
            found = realpath(candidate, NULL);
        free(candidate);
        rest += length + (rest[length] == ':');
    }
    return found;
}

/* Each distribution has its own layout, which the script states as NAME="../lib/heaptrack". */
static char *directory_in_script(const char *script, struct span text, const char *assignment)
{
    for (struct span line; span_next_line(&text, &line);) {
        line = span_trim(line);
        if (span_starts_with(line, assignment) &&
            span_ends_with(span_skip(line, strlen(assignment)), "\""))
            return string_format("%.*s%.*s", (int)(text_base_name(script) - script), script,
                                 (int)(line.length - strlen(assignment) - 1),
                                 line.start + strlen(assignment));
    }
    return NULL;
}

bool heaptrack_locate(struct heaptrack_tools *tools, struct error *error)
{
    *tools = (struct heaptrack_tools){ 0 };
    char *script = find_program("heaptrack");
    if (!script)
        return error_set(error, "heaptrack is not installed. Install the package heaptrack (apt "
                                "install heaptrack), or pass --counters-only");

    struct input input;
    if (input_open(&input, script, NULL, error)) {
        struct span text = input_peek(&input, SCRIPT_LENGTH);
        tools->libraries = directory_in_script(script, text, "LIB_REL_PATH=\"");
        tools->programs = directory_in_script(script, text, "LIBEXEC_REL_PATH=\"");
        input_close(&input);
    }
    bool is_found = (tools->libraries && tools->programs) ||
                    error_set(error,
                              "%s does not say where heaptrack's libraries are. Put the directory "
                              "of the package heaptrack's own script first on the PATH",
                              script);
    free(script);
    return is_found;
}

void heaptrack_tools_free(struct heaptrack_tools *tools)
{
    free(tools->libraries);
    free(tools->programs);
}

bool heaptrack_start_interpreter(const struct heaptrack_tools *tools, int input, int output,
                                 pid_t *pid, struct error *error)
{
    string_list arguments = { 0 };
    string_list_format(&arguments, "%s/heaptrack_interpret", tools->programs);
    bool is_started =
        spawn_tool(&arguments, (struct tool_streams){ input, output, -1 }, pid, error);
    string_list_free(&arguments);
    return is_started;
}

string_list heaptrack_settings(const struct heaptrack_tools *tools, const char *fifo)
{
    const char *others = getenv("LD_PRELOAD");
    string_list settings = { 0 };
    string_list_format(&settings, "LD_PRELOAD=%s/libheaptrack_preload.so%s%s", tools->libraries,
                       others ? ":" : "", others ? others : "");
    string_list_format(&settings, "DUMP_HEAPTRACK_OUTPUT=%s", fifo);
    return settings;
}

/* The C expression that loads the library, which depends on the C library; NULL on failure. */
static char *loading_expression(const struct heaptrack_tools *tools, struct error *error)
{
    string_list arguments = { 0 };
    string_list_format(&arguments, "%s/heaptrack_env", tools->programs);
    string_list_add(&arguments, "dlopen");
    string_list_format(&arguments, "%s/libheaptrack_inject.so", tools->libraries);
    char *expression;
    if (run_tool(&arguments, span_of(""), &expression, NULL, error) < 0)
        string_replace(&expression, NULL);
    string_list_free(&arguments);
    return expression;
}

/* The commands end with NULL. gdb's status is that of the last one. */
static bool run_debugger(pid_t pid, const char *const *commands, struct error *error)
{
    static const char *const start[] = { "gdb",
                                         "-nx",
                                         "-batch",
                                         "-iex",
                                         "set auto-solib-add off",
                                         "-iex",
                                         "set debuginfod enabled off",
                                         "-p" };
    string_list arguments = { 0 };
    for (size_t i = 0; i < COUNT_OF(start); i++)
        string_list_add(&arguments, start[i]);
    string_list_format(&arguments, "%ld", (long)pid);
    for (; *commands; commands++) {
        string_list_add(&arguments, "-ex");
        string_list_add(&arguments, *commands);
    }

    int status = run_tool(&arguments, span_of(""), NULL, NULL, error);
    string_list_free(&arguments);
    if (status < 0)
        return error_prefix(error, "attaching needs the package gdb");
    return status == 0 ||
           error_set(error,
                     "gdb could not load heaptrack into process %ld. It must be yours and "
                     "dynamically linked, and "
                     "kernel.yama.ptrace_scope must be 0 unless you are root",
                     (long)pid);
}

bool heaptrack_inject(const struct heaptrack_tools *tools, const char *fifo, pid_t pid,
                      struct error *error)
{
    char *expression = loading_expression(tools, error);
    if (!expression)
        return false;

    char *load = string_format("call (void) %s", expression);
    char *begin = string_format("call (void) heaptrack_inject(\"%s\")", fifo);
    bool is_injected =
        run_debugger(pid,
                     (const char *[]){ "sharedlibrary libc.so", load,
                                       "sharedlibrary libheaptrack_inject", begin, NULL },
                     error);
    free(begin);
    free(load);
    free(expression);
    return is_injected;
}

void heaptrack_withdraw(pid_t pid)
{
    struct error ignored;
    run_debugger(pid,
                 (const char *[]){ "sharedlibrary libheaptrack_inject",
                                   "call (void) heaptrack_stop()", NULL },
                 &ignored);
}
