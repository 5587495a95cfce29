#include "batch.h"
#include "options.h"

#include <locale.h>
#include <signal.h>

static enum exit_status run(int count, char **arguments, struct request *request,
                            struct error *error)
{
    const struct command *named = count > 1 ? command_named(arguments[1]) : NULL;
    int skipped = named ? 1 : 0;
    if (count > 0 && text_equals(text_base_name(arguments[0]), PRINT_LINK_NAME)) {
        named = &print_command;
        skipped = 0;
    }
    const struct command *command = named ? named : DEFAULT_COMMAND;
    if (!named && count > 1 && !options_check_first_word(arguments[1], error))
        return STATUS_UNUSABLE;
    if (!options_parse(command, count - skipped, arguments + skipped, request, error))
        return STATUS_UNUSABLE;

    if (request->wants_help) {
        request->word = command->name;
        return help_command.run(request, error);
    }
    if (request->wants_version) {
        version_write(stdout);
        return batch_finish_printing(error);
    }
    return command->run(request, error);
}

int main(int count, char **arguments)
{
    memory_map_large_blocks();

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
    request_free(&request);
    return (int)status;
}
