#include "operands.h"

#include "base/nearest.h"

#include <string.h>
#include <unistd.h>

/* What a mistyped or misplaced command looks like. */
static bool is_stray_word(const char *argument)
{
    return !strpbrk(argument, "./-") && access(argument, F_OK) != 0;
}

bool operands_check_first_word(const char *word, struct error *error)
{
    string_list names = command_names();
    const char *meant = is_stray_word(word) ? nearest_word(word, &names) : NULL;
    if (meant)
        error_format(error, "there is no command or file '%s' (did you mean '%s'?)", word, meant);
    string_list_free(&names);
    return !meant;
}

static size_t count_piped(const string_list *files)
{
    size_t count = 0;
    ARRAY_EACH (file, *files)
        count += text_equals(*file, "-");
    return count;
}

bool operands_check_files(const struct query *query, struct error *error)
{
    const string_list *files = &query->files;
    bool is_base_piped = text_equals(query->base, "-");
    if (query->base && !*query->base)
        return error_set(error, "--diff: the file name is empty");
    if (query->base && files->count == 0)
        return error_set(error, "name the newer trace too, as in --diff before.zst after.zst");
    if (is_base_piped && string_list_has(files, "-"))
        return error_set(
            error, "standard input can hold only one of the two traces; name the other's file");
    if (files->count == 0)
        return error_set(error, "name a trace to read, such as heaptrack.app.1234.zst; "
                                "see 'stackdive --help'");
    if (files->count > 1 && is_stray_word(files->items[0]))
        return error_set(error,
                         "there is no file '%s'. A command must come first, and be spelled as "
                         "in 'stackdive --help'",
                         files->items[0]);
    if (count_piped(files) > 1)
        return error_set(error, "standard input can be read only once; give '-' once");
    if ((is_base_piped || string_list_has(files, "-")) && isatty(STDIN_FILENO))
        return error_set(error, "'-' reads a trace from standard input, which is a terminal; "
                                "pipe a trace in, or name its file");
    return true;
}

bool operands_take(const struct command *command, int count, char **operands, bool has_options,
                   struct request *request, struct error *error)
{
    if (command->words) {
        request->word = count > 0 ? operands[0] : NULL;
        return count <= 1 || error_set(error, "%s takes one word; see 'stackdive %s --help'",
                                       command->name, command->name);
    }
    for (int i = 0; i < count; i++)
        string_list_add(command->takes_program ? &request->record.command : &request->query.files,
                        operands[i]);

    /* Options without a terminal or a file are a script whose variable was empty. */
    bool offers_traces = command == DEFAULT_COMMAND && count == 0 && !request->query.base &&
                         (!has_options || isatty(STDOUT_FILENO));
    return command->takes_program || offers_traces || operands_check_files(&request->query, error);
}
