#include "options.h"

#include <getopt.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

static bool ask_for_help(struct request *request, const char *argument, struct error *error)
{
    (void)argument;
    (void)error;
    request->wants_help = true;
    return true;
}

static bool ask_for_version(struct request *request, const char *argument, struct error *error)
{
    (void)argument;
    (void)error;
    request->wants_version = true;
    return true;
}

const struct command_option common_options[] = {
    { "help", 'h', NULL, "show this help", ask_for_help },
    { "version", 'V', NULL, "show the version and the optional libraries", ask_for_version },
    { 0 },
};

/* An option is either a command's or the query's. */
struct handler {
    const struct command_option *of_command;
    const struct query_option *of_query;
};

/* The tables as getopt_long takes them. `handlers` runs parallel to `options`. */
struct parser {
    ARRAY(struct option) options;
    ARRAY(struct handler) handlers;
    ARRAY(char) letters;
};

static void add_option(struct parser *parser, const char *name, char letter, bool has_argument,
                       struct handler handler)
{
    int code = letter ? letter : UCHAR_MAX + 1 + (int)parser->options.count;
    ARRAY_PUSH(parser->options,
               (struct option){ name, has_argument ? required_argument : no_argument, NULL, code });
    ARRAY_PUSH(parser->handlers, handler);
    if (letter)
        ARRAY_PUSH(parser->letters, letter);
    if (letter && has_argument)
        ARRAY_PUSH(parser->letters, ':');
}

static void add_command_options(struct parser *parser, const struct command_option *options)
{
    for (const struct command_option *option = options; option->name; option++)
        add_option(parser, option->name, option->letter, option->argument != NULL,
                   (struct handler){ .of_command = option });
}

static struct parser parser_for(const struct command *command)
{
    struct parser parser = { 0 };
    if (command->takes_program)
        ARRAY_PUSH(parser.letters, '+'); /* the program's own options are not ours */
    ARRAY_PUSH(parser.letters, ':');     /* keeps getopt quiet, and tells a missing value apart */
    add_command_options(&parser, command->options);
    add_command_options(&parser, common_options);
    for (const struct query_option *option = query_options; option->name; option++)
        add_option(&parser, option->name, 0, option->argument != NULL,
                   (struct handler){ .of_query = option });

    ARRAY_PUSH(parser.options, (struct option){ 0 });
    ARRAY_PUSH(parser.letters, '\0');
    return parser;
}

static void parser_free(struct parser *parser)
{
    ARRAY_FREE(parser->options);
    ARRAY_FREE(parser->handlers);
    ARRAY_FREE(parser->letters);
}

/* NULL if no option has that code. */
static const struct option *find_option(const struct parser *parser, int code)
{
    for (const struct option *option = parser->options.items; option->name; option++)
        if (option->val == code)
            return option;
    return NULL;
}

/* `word` is the argument that getopt_long last stepped over. */
static bool explain_refusal(const struct parser *parser, const struct command *command, int code,
                            const char *word, struct error *error)
{
    const struct option *known = find_option(parser, optopt);
    if (known)
        return error_set(error, "--%s %s", known->name,
                         code == ':' ? "needs a value" : "takes no value");

    const char letter[] = { '-', (char)optopt, '\0' };
    bool is_named = command != DEFAULT_COMMAND;
    return error_set(error, "unknown or ambiguous option '%s'; see 'stackdive %s%s--help'",
                     optopt ? letter : word, is_named ? command->name : "", is_named ? " " : "");
}

static bool apply_option(const struct parser *parser, const struct option *option,
                         struct request *request, struct error *error)
{
    struct handler handler = parser->handlers.items[option - parser->options.items];
    bool is_applied = handler.of_command ? handler.of_command->parse(request, optarg, error)
                                         : handler.of_query->parse(&request->query, optarg, error);
    return is_applied || error_prefix(error, "--%s", option->name);
}

/* What a mistyped or misplaced command looks like. */
static bool is_stray_word(const char *argument)
{
    return !strpbrk(argument, "./-") && access(argument, F_OK) != 0;
}

static size_t count_piped(const string_list *files)
{
    size_t count = 0;
    ARRAY_EACH (file, *files)
        count += text_equals(*file, "-");
    return count;
}

static bool check_files(const struct query *query, struct error *error)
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

bool options_parse(const struct command *command, int count, char **arguments,
                   struct request *request, struct error *error)
{
    if (command->parse_arguments)
        return command->parse_arguments(count, arguments, request, error) &&
               (request->wants_help || request->wants_version ||
                check_files(&request->query, error));

    struct parser parser = parser_for(command);
    bool is_good = true;
    while (is_good) {
        int code = getopt_long(count, arguments, parser.letters.items, parser.options.items, NULL);
        if (code == -1)
            break;

        const struct option *option = find_option(&parser, code);
        is_good = option ? apply_option(&parser, option, request, error)
                         : explain_refusal(&parser, command, code, arguments[optind - 1], error);
    }
    parser_free(&parser);
    if (!is_good || request->wants_help || request->wants_version)
        return is_good;

    for (int i = optind; i < count; i++)
        string_list_add(command->takes_program ? &request->record.command : &request->query.files,
                        arguments[i]);
    return command->takes_program || check_files(&request->query, error);
}
