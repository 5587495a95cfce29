/* A command is a description of itself, from which its parsing and its help both come. */
#pragma once

#include "export/export.h"
#include "print/request.h"
#include "record/record.h"

enum exit_status {
    STATUS_SUCCESS = 0,
    STATUS_EXCEEDED = 1, /* a limit of check */
    STATUS_UNUSABLE = 2, /* wrong usage, or input or output that cannot be used */
};

/* What the config asks of the explorer that cannot simply be applied before the command line. */
struct defaults {
    char *metric;            /* for the traces that have it */
    string_list source_maps; /* tried after the command line's */
};

/* What the command line asks for. A zeroed request asks for the defaults. */
struct request {
    bool wants_help;
    bool wants_version;
    struct query query;
    struct defaults defaults;
    const char *word; /* the operand of a command with `words`; optional */

    bool is_ascii;
    string_list source_maps;
    bool is_json;
    struct export_options export;
    bool has_view;
    bool has_format;
    string_list limits;
    struct record_options record;
    bool skips_explorer;
    struct print_request print;
    const char *output_path; /* NULL for standard output */
};

struct command_option {
    const char *name;
    char letter;          /* 0 for none */
    const char *argument; /* its placeholder in the help, and so its type; NULL for a switch */
    const char *help;
    bool (*parse)(struct request *request, const char *argument, struct error *error);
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
    const struct command_option *options;
    bool takes_program;  /* its operands are a program to run, not traces */
    bool opens_explorer; /* on a terminal, and then reads the config */

    /* For a command whose operand is no trace but one of these words. The caller frees them. */
    string_list (*words)(void);

    /* For a command with a syntax of its own, which takes no options but those in its list. */
    bool (*parse_arguments)(int count, char **arguments, struct request *request,
                            struct error *error);

    /* The error is for STATUS_UNUSABLE, and empty if that is the status of a program that was run.
     */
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

/* Opens the explorer on the request's files and, unless it is NULL, that one. */
bool explore_file(const struct request *request, const char *path, struct error *error);

/* The command that runs when none is named. */
#define DEFAULT_COMMAND (&explore_command)
