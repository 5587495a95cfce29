#include "heaptrack_tools.h"

#include "../program_search.h"
#include "io/input.h"
#include "io/launch.h"

#include <string.h>
#include <unistd.h>

enum {
    SCRIPT_LENGTH = 64 * 1024
};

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

/* Adds a program, with links followed, unless it is missing or known. */
static void add_candidate(string_list *candidates, const char *path)
{
    char *file = realpath(path, NULL);
    if (file && path_is_program(file) && !string_list_has(candidates, file))
        string_list_add(candidates, file);
    free(file);
}

/* A wrapper, as on Nix, names what it runs by a whole path, whether it is a script or compiled. */
static void add_wrapped_programs(string_list *candidates, struct span text)
{
    const char *word = text.start;
    for (const char *end = word; end <= span_end(text) && text.length > 0; end++) {
        if (end < span_end(text) && !strchr(" \t\r\n\"'=;", *end))
            continue;
        char *path = span_copy(span_between(word, end));
        if (*path == '/' && strstr(text_base_name(path), "heaptrack"))
            add_candidate(candidates, path);
        free(path);
        word = end + 1;
    }
}

static bool read_layout(struct heaptrack_tools *tools, const char *script, string_list *candidates)
{
    struct input input;
    struct error ignored;
    if (!input_open(&input, script, NULL, &ignored))
        return false;

    struct span text = input_peek(&input, SCRIPT_LENGTH);
    string_replace(&tools->libraries, directory_in_script(script, text, "LIB_REL_PATH=\""));
    string_replace(&tools->programs, directory_in_script(script, text, "LIBEXEC_REL_PATH=\""));
    add_wrapped_programs(candidates, text);
    input_close(&input);
    return tools->libraries && tools->programs;
}

/* A wrapper that names no path is a shim for a heaptrack further along the PATH. */
bool heaptrack_locate(struct heaptrack_tools *tools, struct error *error)
{
    *tools = (struct heaptrack_tools){ 0 };
    string_list candidates = { 0 };
    size_t tried = 0;
    bool is_found = false;
    string_list on_path = programs_on_path("heaptrack");
    for (size_t i = 0; i < on_path.count && !is_found; i++) {
        add_candidate(&candidates, on_path.items[i]);
        while (!is_found && tried < candidates.count)
            is_found = read_layout(tools, candidates.items[tried++], &candidates);
    }
    string_list_free(&on_path);

    if (candidates.count == 0)
        error_format(error, "heaptrack is not installed. Install the package heaptrack (apt "
                            "install heaptrack), or pass --counters-only");
    else if (!is_found)
        error_format(error,
                     "%s does not say where heaptrack's libraries are. Put the directory of the "
                     "package heaptrack's own script on the PATH",
                     candidates.items[0]);
    string_list_free(&candidates);
    return is_found;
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
