#include "options.h"

#include "base/nearest.h"
#include "config.h"
#include "readers/survey.h"

#include <getopt.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

/* The options as getopt_long takes them. `known` runs parallel to `options`. */
struct parser {
    const struct command *command;
    option_list known;
    ARRAY(struct option) options;
    ARRAY(char) letters;
};

static struct parser parser_for(const struct command *command)
{
    struct parser parser = { .command = command, .known = options_of(command) };
    if (command->opens_explorer)
        config_add_negations(&parser.known);
    if (command->takes_program)
        ARRAY_PUSH(parser.letters, '+'); /* the program's own options are not ours */
    ARRAY_PUSH(parser.letters, ':');     /* keeps getopt quiet, and tells a missing value apart */

    ARRAY_EACH (option, parser.known) {
        int code = option->letter ? option->letter : UCHAR_MAX + 1 + (int)parser.options.count;
        ARRAY_PUSH(parser.options,
                   (struct option){ option->name,
                                    option_takes_value(option) ? required_argument : no_argument,
                                    NULL, code });
        if (option->letter)
            ARRAY_PUSH(parser.letters, option->letter);
        if (option->letter && option_takes_value(option))
            ARRAY_PUSH(parser.letters, ':');
    }
    ARRAY_PUSH(parser.options, (struct option){ 0 });
    ARRAY_PUSH(parser.letters, '\0');
    return parser;
}

static void parser_free(struct parser *parser)
{
    ARRAY_FREE(parser->known);
    ARRAY_FREE(parser->options);
    ARRAY_FREE(parser->letters);
}

/* NULL if no option has that code. */
static const struct known_option *find_option(const struct parser *parser, int code)
{
    for (size_t i = 0; i < parser->known.count; i++)
        if (parser->options.items[i].val == code)
            return &parser->known.items[i];
    return NULL;
}

static bool explain_refusal(const struct parser *parser, int code, const char *word,
                            struct error *error)
{
    const struct known_option *known = find_option(parser, optopt);
    if (known)
        return error_set(error, "--%s %s", known->name,
                         code == ':' ? "needs a value" : "takes no value");

    return option_refuse_argument(parser->command, word, error);
}

/* The argument that getopt_long will read from next. */
static const char *coming_word(int count, char **arguments)
{
    for (int i = optind; i < count; i++)
        if (arguments[i][0] == '-' && arguments[i][1] != '\0')
            return arguments[i];
    return "";
}

/* --no-invert also takes back an --invert before it, such as an alias's. */
static void add_setting(setting_list *settings, struct setting added)
{
    size_t kept = 0;
    ARRAY_EACH (setting, *settings)
        if (!option_negates(added.option.name, setting->option.name))
            settings->items[kept++] = *setting;
    settings->count = kept;
    ARRAY_PUSH(*settings, added);
}

/* Leaves optind at the first operand. */
static bool read_settings(const struct command *command, int count, char **arguments,
                          setting_list *settings, struct error *error)
{
    struct parser parser = parser_for(command);
    bool is_good = true;
    while (is_good) {
        const char *word = coming_word(count, arguments);
        int code = getopt_long(count, arguments, parser.letters.items, parser.options.items, NULL);
        if (code == -1)
            break;

        const struct known_option *option = find_option(&parser, code);
        if (option)
            add_setting(settings, (struct setting){ *option, optarg });
        else
            is_good = explain_refusal(&parser, code, word, error);
    }
    parser_free(&parser);
    return is_good;
}

/* Output that a script reads never depends on whose config it runs under. */
static bool uses_config(const struct command *command, const setting_list *settings)
{
    return command->opens_explorer && isatty(STDOUT_FILENO) &&
           !settings_have(settings, "no-config") && !settings_have(settings, "record-only");
}

static bool apply_settings(const struct command *command, const setting_list *settings,
                           struct request *request, struct error *error)
{
    if (uses_config(command, settings) && !config_apply(settings, request, error))
        return false;
    ARRAY_EACH (setting, *settings) {
        if (!setting_apply(*setting, request, error))
            return false;
        request->has_query_options |= setting->option.is_of_query;
    }
    return true;
}

/* What a mistyped or misplaced command looks like. */
static bool is_stray_word(const char *argument)
{
    return !strpbrk(argument, "./-") && access(argument, F_OK) != 0;
}

bool options_check_first_word(const char *word, struct error *error)
{
    string_list names = command_names();
    const char *meant = is_stray_word(word) ? nearest_word(word, &names) : NULL;
    if (meant)
        error_format(error, "there is no command or file '%s' (did you mean '%s'?)", word, meant);
    string_list_free(&names);
    return !meant;
}

/* False unless the query names a trace, and standard input can serve what asks for it. */
static bool check_files(const struct query *query, struct error *error)
{
    const string_list *files = &query->files;
    bool is_base_piped = text_equals(query->base, "-");
    size_t piped_count = 0;
    ARRAY_EACH (file, *files)
        piped_count += text_equals(*file, "-");

    if (query->base && !*query->base)
        return error_set(error, "--diff: the file name is empty");
    if (query->base && files->count == 0)
        return error_set(error, "name the newer trace too, as in --diff before.zst after.zst");
    if (is_base_piped && piped_count > 0)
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
    if (piped_count > 1)
        return error_set(error, "standard input can be read only once; give '-' once");
    if ((is_base_piped || piped_count > 0) && isatty(STDIN_FILENO))
        return error_set(error, "'-' reads a trace from standard input, which is a terminal; "
                                "pipe a trace in, or name its file");
    return true;
}

/* Puts them into the request as traces, a program or a word, whichever the command takes. */
static bool take_operands(const struct command *command, int count, char **operands,
                          bool has_options, struct request *request, struct error *error)
{
    if (command->words) {
        request->word = count > 0 ? operands[0] : NULL;
        return count <= 1 || error_set(error, "%s takes one word; see 'stackdive %s --help'",
                                       command->name, command->name);
    }
    for (int i = 0; i < count; i++) {
        if (command->takes_program)
            string_list_add(&request->record.command, operands[i]);
        else if (request->follows) /* a folder then waits for dumps */
            string_list_add(&request->query.files, operands[i]);
        else
            traces_add_path(&request->query.files, operands[i]);
    }

    /* Options without a terminal or a file are a script whose variable was empty. */
    bool offers_traces = command == DEFAULT_COMMAND && count == 0 && !request->query.base &&
                         (!has_options || request->resumes || isatty(STDOUT_FILENO));
    return command->takes_program || offers_traces || check_files(&request->query, error);
}

bool options_parse(const struct command *command, int count, char **arguments,
                   struct request *request, struct error *error)
{
    if (command->parse_arguments)
        return command->parse_arguments(count, arguments, request, error) &&
               (request->wants_help || request->wants_version ||
                check_files(&request->query, error));

    setting_list settings = { 0 };
    bool is_good = read_settings(command, count, arguments, &settings, error);
    request->wants_help = settings_have(&settings, "help");
    request->wants_version = settings_have(&settings, "version");
    if (is_good && !request->wants_help && !request->wants_version)
        is_good = apply_settings(command, &settings, request, error) &&
                  take_operands(command, count - optind, arguments + optind, settings.count > 0,
                                request, error);
    ARRAY_FREE(settings);
    return is_good;
}

void request_free(struct request *request)
{
    query_free(&request->query);
    string_list_free(&request->check.limits);
    string_list_free(&request->record.command);
    ARRAY_FREE(request->record.attached);
    definitions_free(&request->record.counters);
    string_list_free(&request->source_maps);
    string_list_free(&request->defaults.source_maps);
    free(request->defaults.metric);
}
