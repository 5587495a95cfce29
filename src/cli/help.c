#include "help.h"

#include "options.h"

#include <string.h>

enum {
    HELP_COLUMN = 28,
    EXPLANATION_WIDTH = 80 - HELP_COLUMN,
};

#ifndef HAVE_LIBIBERTY
#define HAVE_LIBIBERTY 0
#endif
#ifndef HAVE_YAJL
#define HAVE_YAJL 0
#endif
#ifndef HAVE_EXPAT
#define HAVE_EXPAT 0
#endif
#ifndef HAVE_OTF2
#define HAVE_OTF2 0
#endif

static const struct library {
    const char *name;
    bool is_built_in;
    const char *gives;
    const char *package;
} libraries[] = {
    { "libiberty", HAVE_LIBIBERTY, "C++ and Rust demangling", "libiberty-dev" },
    { "yajl", HAVE_YAJL, "JSON formats", "libyajl-dev" },
    { "expat", HAVE_EXPAT, "older HPCToolkit databases", "libexpat1-dev" },
    { "otf2", HAVE_OTF2, "Score-P traces", "libotf2-trace-dev" },
};

/* Ends a line of which `used` columns are written, or goes on to the next if they are too many. */
static void write_explanation(FILE *out, int used, const char *explanation)
{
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

static void write_option(FILE *out, char letter, const char *name, const char *argument,
                         const char *help)
{
    int used = letter ? fprintf(out, "  -%c, --%s", letter, name) : fprintf(out, "  --%s", name);
    if (argument)
        used += fprintf(out, " %s", argument);
    write_explanation(out, used, help);
}

static void write_command_options(FILE *out, const struct command_option *options)
{
    for (const struct command_option *option = options; option->name; option++)
        write_option(out, option->letter, option->name, option->argument, option->help);
}

static void write_commands(FILE *out)
{
    fputs("\nCommands, each with its own --help:\n", out);
    for (const struct command *const *command = commands; *command; command++)
        write_explanation(out, fprintf(out, "  %s", (*command)->name), (*command)->purpose);
}

static void write_program_help(const struct command *command, FILE *out)
{
    fprintf(out, "\nUsage: stackdive %s [OPTION]... -- PROGRAM [ARGUMENT]...\n\nOptions:\n",
            command->name);
    write_command_options(out, command->options);
    write_command_options(out, common_options);
    fputs("\nThe query options of 'stackdive --help' apply to the explorer that opens.\n"
          "The exit status is the program's, or 2 if it could not be recorded.\n"
          "Counters are described in stackdive-counters(5).\n",
          out);
}

static void write_print_help(const struct command *command, FILE *out)
{
    fprintf(out, "\nUsage: stackdive %s [OPTION]... FILE\n\nOptions:\n", command->name);
    write_command_options(out, command->options);
    fputs("\nBOOL is 1, yes, on or true, which is also its meaning when left out, or else\n"
          "0, no, off or false. A link named " PRINT_LINK_NAME " runs this command.\n"
          "stackdive-print(1) lists the differences from the original.\n",
          out);
}

void help_write(const struct command *command, FILE *out)
{
    bool is_default = command == DEFAULT_COMMAND;
    fprintf(out, "stackdive%s%s: %s\n\nExamples:\n", is_default ? "" : " ",
            is_default ? "" : command->name, command->purpose);
    for (const struct example *example = command->examples; example->arguments; example++)
        fprintf(out, "  stackdive %s\n      %s\n", example->arguments, example->purpose);

    if (command == &print_command) {
        write_print_help(command, out);
        return;
    }
    if (command->takes_program) {
        write_program_help(command, out);
        return;
    }

    fprintf(out, "\nUsage: stackdive %s [OPTION]... FILE...\n",
            is_default ? "[COMMAND]" : command->name);
    fputs("FILE is a trace, plain or compressed with gzip or zstd; - is standard input.\n"
          "Several files merge. stackdive-formats(7) lists the profilers that are read.\n",
          out);
    if (is_default)
        write_commands(out);

    fputs("\nOptions:\n", out);
    write_command_options(out, command->options);
    write_command_options(out, common_options);

    fputs("\nThe query, which means the same in every command:\n", out);
    for (const struct query_option *option = query_options; option->name; option++)
        write_option(out, 0, option->name, option->argument, option->help);

    fputs("\nExit status: 0 on success, even with warnings; 1 if check finds a limit\n"
          "exceeded; 2 for bad usage or input. The manual is stackdive(1).\n",
          out);
}

void help_write_version(FILE *out)
{
    fputs("stackdive " VERSION "\n", out);
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        const struct library *library = &libraries[i];
        if (library->is_built_in)
            fprintf(out, "with %s: %s\n", library->name, library->gives);
        else
            fprintf(out, "without %s: no %s; install %s and build again\n", library->name,
                    library->gives, library->package);
    }
}
