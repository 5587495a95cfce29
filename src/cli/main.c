#include "batch.h"
#include "help.h"
#include "io/output.h"
#include "options.h"

#include <locale.h>
#include <signal.h>

/* NULL if there is none of that name. */
static const struct command *find_command(const char *name)
{
    const struct command *const *command = commands;
    while (*command && !text_equals((*command)->name, name))
        command++;
    return *command;
}

static bool describe(const struct command *command, const struct request *request,
                     struct error *error)
{
    struct output output;
    if (!output_open(&output, NULL, error))
        return false;

    if (request->wants_help)
        help_write(command, output.stream);
    else
        help_write_version(output.stream);
    return output_commit(&output, error);
}

static enum exit_status run(int count, char **arguments, struct request *request,
                            struct error *error)
{
    const struct command *named = count > 1 ? find_command(arguments[1]) : NULL;
    const struct command *command = named ? named : DEFAULT_COMMAND;
    int skipped = named ? 1 : 0;
    if (count > 0 && text_equals(text_base_name(arguments[0]), PRINT_LINK_NAME)) {
        command = &print_command;
        skipped = 0;
    }
    if (!options_parse(command, count - skipped, arguments + skipped, request, error))
        return STATUS_UNUSABLE;

    if (request->wants_help || request->wants_version)
        return describe(command, request, error) ? STATUS_SUCCESS : STATUS_UNUSABLE;
    return command->run(request, error);
}

int main(int count, char **arguments)
{
    /* Only the terminal's encoding follows the locale; numbers are the same everywhere. */
    setlocale(LC_CTYPE, "");

    /* A closed pipe and a file size limit then show as failed writes, which are handled. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    struct request request = { 0 };
    struct error error;
    enum exit_status status = run(count, arguments, &request, &error);
    if (status == STATUS_UNUSABLE && *error.message)
        report("", error.message);
    query_free(&request.query);
    string_list_free(&request.limits);
    string_list_free(&request.record.command);
    definitions_free(&request.record.counters);
    string_list_free(&request.source_maps);
    return (int)status;
}
