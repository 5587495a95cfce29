#include "base/choices.h"
#include "batch.h"
#include "option_table.h"

#include <string.h>

enum {
    HELP_COLUMN = 28,
    EXPLANATION_WIDTH = 80 - HELP_COLUMN,
};

#define QUERY_TOPIC "query"

/* The query is too long for every help to explain all of it. */
static const char *const usual_options[] = { "metric", "invert", "subtree",
                                             "time",   "diff",   "suppressions" };

/* Ends a line of which `used` columns are written, or goes on to the next if they are too many. */
static void write_explanation(FILE *out, int used, const char *explanation)
{
    if (used + 2 > HELP_COLUMN &&
        used + 2 + (int)strlen(explanation) <= HELP_COLUMN + EXPLANATION_WIDTH) {
        fprintf(out, "  %s\n", explanation);
        return;
    }
    if (used + 2 > HELP_COLUMN) {
        fputc('\n', out);
        used = 0;
    }
    for (; strlen(explanation) > EXPLANATION_WIDTH; used = 0) {
        int length = EXPLANATION_WIDTH;
        while (length > 1 && explanation[length] != ' ')
            length--;
        fprintf(out, "%*s%.*s\n", HELP_COLUMN - used, "", length, explanation);
        explanation += length + 1;
    }
    fprintf(out, "%*s%s\n", HELP_COLUMN - used, "", explanation);
}

static void write_option(FILE *out, const struct known_option *option)
{
    int used = option->letter ? fprintf(out, "  -%c, --%s", option->letter, option->name)
                              : fprintf(out, "  --%s", option->name);
    if (option->placeholder)
        used += fprintf(out, " %s", option->placeholder);
    char *help = option_help(option);
    write_explanation(out, used, help);
    free(help);
}

static void write_options(const struct command *command, bool of_query, FILE *out)
{
    option_list options = options_of(command);
    ARRAY_EACH (option, options)
        if (option->is_of_query == of_query)
            write_option(out, option);
    ARRAY_FREE(options);
}

static void write_usual_query(FILE *out)
{
    fputs("\nThe query, the same in every command ('stackdive help " QUERY_TOPIC
          "' has all of it):\n",
          out);
    for (size_t i = 0; i < COUNT_OF(usual_options); i++)
        write_option(out, option_find(query_options, usual_options[i]));
}

static void write_commands(FILE *out)
{
    fputs("\nCommands, each with its own --help:\n", out);
    for (const struct command *const *command = commands; *command; command++)
        if (*command != &help_command)
            write_explanation(out, fprintf(out, "  %s", (*command)->name), (*command)->purpose);
}

static void write_opening(const struct command *command, FILE *out)
{
    bool is_default = command == DEFAULT_COMMAND;
    fprintf(out, "stackdive%s%s: %s\n\nExamples:\n", is_default ? "" : " ",
            is_default ? "" : command->name, command->purpose);
    for (const struct example *example = command->examples; example->arguments; example++)
        fprintf(out, "  stackdive %s\n      %s\n", example->arguments, example->purpose);
}

static void write_own_usage(const struct command *command, FILE *out)
{
    fprintf(out, "\nUsage: stackdive %s [OPTION]... %s\n\nOptions:\n", command->name,
            command->operands);
    write_options(command, false, out);
    fprintf(out, "\n%s", command->notes);
}

static void write_word_usage(const struct command *command, FILE *out)
{
    string_list words = command->words();
    char *listed = string_list_join(&words, "|");
    fprintf(out, "\nUsage: stackdive %s\n  %s\n", command->name, listed);
    free(listed);
    string_list_free(&words);
}

static void write_trace_usage(const struct command *command, FILE *out)
{
    if (command == DEFAULT_COMMAND)
        fputs("\nUsage: stackdive [COMMAND] [OPTION]... [FILE]...\n"
              "Alone, it offers the traces in this directory. Into a pipe, it prints a report.\n",
              out);
    else
        fprintf(out, "\nUsage: stackdive %s [OPTION]... FILE...\n", command->name);
    fputs("FILE is a trace, plain or compressed with gzip or zstd; - is standard input.\n"
          "Several files merge. stackdive-formats(7) lists the profilers that are read.\n",
          out);
    if (command == DEFAULT_COMMAND)
        write_commands(out);

    fputs("\nOptions:\n", out);
    write_options(command, false, out);
    write_usual_query(out);
    fputs("\nExit status: 0 on success, even with warnings; 1 if check finds a limit\n"
          "exceeded; 2 for bad usage or input. The manual is stackdive(1).\n",
          out);
}

/* The default command's help is the program's, and also introduces the other commands. */
static void write_command(const struct command *command, FILE *out)
{
    write_opening(command, out);
    if (command->operands)
        write_own_usage(command, out);
    else if (command->words)
        write_word_usage(command, out);
    else
        write_trace_usage(command, out);
}

static string_list topics(void)
{
    string_list names = command_names();
    string_list_add(&names, QUERY_TOPIC);
    return names;
}

static enum exit_status run(const struct request *request, struct error *error)
{
    const char *topic = request->word ? request->word : DEFAULT_COMMAND->name;
    if (choice_find("help on", topic, topics(), error) == NO_ID)
        return STATUS_UNUSABLE;

    if (text_equals(topic, QUERY_TOPIC)) {
        puts("The query, which means the same in every command and in the explorer:");
        write_options(DEFAULT_COMMAND, true, stdout);
    } else {
        write_command(command_named(topic), stdout);
    }
    return batch_finish_printing(error);
}

static const struct example examples[] = {
    { "help export", "the same as export --help" },
    { "help " QUERY_TOPIC, "every option that chooses, filters or reshapes what is shown" },
    { 0 },
};

const struct command help_command = {
    .name = "help",
    .purpose = "explain a command, or the query",
    .examples = examples,
    .words = topics,
    .run = run,
};
