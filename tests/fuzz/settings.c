#include "settings.h"

#include "analysis/engine/engine.h"
#include "cli/config.h"
#include "cli/options.h"
#include "exercise.h"
#include "export/check.h"
#include "io/input.h"
#include "readers/load.h"
#include "targets.h"

#include <err.h>
#include <string.h>
#include <unistd.h>

#define SUBJECT SEEDS_FOLDER "/heaptrack/3"

/* Parsing opens rule files, which must then be among the bundle's. */
static bool may_leave_folder(struct span text)
{
    return span_contains(text, "/") || span_contains(text, "~");
}

static struct result *open_subject(struct query *query, struct error *error)
{
    string_list_free(&query->files);
    string_list_add(&query->files, SUBJECT);
    if (query->base)
        string_replace(&query->base, string_copy(SUBJECT));
    return result_open(query, trace_load, NULL, error);
}

/* Does what the command would, but for running a program or opening an output. */
static bool carry_out(const struct command *command, struct request *request, uint32_t round,
                      FILE *out, struct error *error)
{
    ARRAY_EACH (limit, request->check.limits)
        if (!check_limit_syntax(*limit, &request->query, error))
            return false;
    struct result *result = open_subject(&request->query, error);
    if (!result)
        return false;

    bool is_done = true;
    bool is_exceeded;
    if (command == &print_command)
        exercise_print(result, &request->print.options, out);
    else if (command == &check_command)
        is_done = check_write(result, &request->check, out, &is_exceeded, error);
    else if (command == &export_command)
        is_done = export_write(result, &request->export, out, NULL, error);
    else
        exercise(result, round, out);
    result_free(result);
    return is_done;
}

void run_arguments(const struct bundle *bundle, uint32_t round, FILE *out)
{
    struct span text = bundle->files[0].content;
    if (text.length == 0 || may_leave_folder(text))
        return;
    string_list words = { 0 };
    for (struct span line; span_next_line(&text, &line);)
        ARRAY_PUSH(words, span_copy(line));

    const struct command *named = command_named(words.items[0]);
    const struct command *command = named ? named : DEFAULT_COMMAND;
    struct request request = { 0 };
    struct error error;
    optind = 0; /* getopt starts afresh */
    bool is_done = options_parse(command, (int)words.count, words.items, &request, &error) &&
                   carry_out(command, &request, round, out, &error);
    fputs(is_done ? ACCEPTED : error.message, out);
    request_free(&request);
    string_list_free(&words);
}

void run_config(const struct bundle *bundle, uint32_t round, FILE *out)
{
    if (may_leave_folder(bundle->files[0].content))
        return;

    /* The links make $XDG_CONFIG_HOME/stackdive/config the main file. */
    unlink("stackdive");
    unlink("config");
    if (setenv("XDG_CONFIG_HOME", "/proc/self/cwd", true) != 0 || symlink(".", "stackdive") != 0 ||
        symlink(MAIN_FILE, "config") != 0)
        err(1, "the config");

    struct request request = { 0 };
    struct error error;
    bool is_done = config_apply(&(setting_list){ 0 }, &request, &error) &&
                   carry_out(&explore_command, &request, round, out, &error);
    fputs(is_done ? ACCEPTED : error.message, out);
    request_free(&request);
    unlink("stackdive");
    unlink("config");
}
