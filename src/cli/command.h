/* A command is a description of itself, from which its parsing and its help both come. */
#pragma once

#include "request.h"

enum exit_status {
    STATUS_SUCCESS = 0,
    STATUS_EXCEEDED = 1, /* a limit of check */
    STATUS_UNUSABLE = 2, /* wrong usage, or input or output that cannot be used */
};

struct example {
    const char *arguments;
    const char *purpose;
};

/* Both lists end with a zeroed entry. Unless it has `words`, a command takes the query too. */
struct command {
    const char *name;
    const char *purpose;
    const struct example *examples;
    const struct known_option *options;

    /* For the help of a command that does not simply take a query and traces. */
    const char *operands;
    const char *notes;

    bool takes_program;  /* its operands are a program to run, not traces */
    bool opens_explorer; /* on a terminal, and then reads the config */

    /* For a command whose operand is no trace but one of these words. The caller frees them. */
    string_list (*words)(void);

    /* For a command with a syntax of its own, which takes no options but those in its list. */
    bool (*parse_arguments)(int count, char **arguments, struct request *request,
                            struct error *error);

    /* The error is for STATUS_UNUSABLE. It is empty if there is nothing more to report. */
    enum exit_status (*run)(const struct request *request, struct error *error);
};

extern const struct command explore_command;
extern const struct command summary_command;
extern const struct command export_command;
extern const struct command check_command;
extern const struct command record_command;
extern const struct command print_command;
extern const struct command completions_command;
extern const struct command help_command;

/* Ends with NULL. */
extern const struct command *const commands[];

/* NULL if there is none of that name. */
const struct command *command_named(const char *name);

/* The caller frees the list. */
string_list command_names(void);

/* The command that runs when none is named. */
#define DEFAULT_COMMAND (&explore_command)

void version_write(FILE *out);

/* Opens the explorer on the request's files and, unless `path` is NULL, that one. */
bool explore_file(const struct request *request, const char *path, struct error *error);

/* The same for files that a program is being recorded into. */
struct ui_program;
bool explore_recording(const struct request *request, const string_list *paths,
                       struct ui_program *program, struct error *error);

/* What the explorer does when it is given no trace: offer those in the current directory. */
enum exit_status offer_traces(const struct request *request, struct error *error);
