/* A command is a description of itself, from which its parsing and its help both come. */
#pragma once

#include "export/export.h"
#include "print.h"
#include "record/record.h"

enum exit_status {
    STATUS_SUCCESS = 0,
    STATUS_EXCEEDED = 1, /* a limit of check */
    STATUS_UNUSABLE = 2, /* wrong usage, or input or output that cannot be used */
};

/* What the command line asks for. A zeroed request asks for the defaults. */
struct request {
    bool wants_help;
    bool wants_version;
    struct query query;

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
    const char *argument; /* its placeholder in the help; NULL for a switch */
    const char *help;
    bool (*parse)(struct request *request, const char *argument, struct error *error);
};

struct example {
    const char *arguments;
    const char *purpose;
};

/* Both lists end with a zeroed entry. Every command also takes the options of the query. */
struct command {
    const char *name;
    const char *purpose;
    const struct example *examples;
    const struct command_option *options;
    bool takes_program; /* its operands are a program to run, not traces */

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

/* Ends with NULL. */
extern const struct command *const commands[];

/* The command that runs when none is named. */
#define DEFAULT_COMMAND (&explore_command)
