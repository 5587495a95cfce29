/* All that a command takes, as one list for its parser, config, help and completions. */
#pragma once

#include "command.h"

/* At most one of the parsers is set. An option without one acts just by being given. */
struct known_option {
    const char *name;
    char letter;
    const char *argument;
    const char *help;
    bool (*parse)(struct request *request, const char *argument, struct error *error);
    bool (*parse_query)(struct query *query, const char *argument, struct error *error);
};

typedef ARRAY(struct known_option) option_list;

/* An option as it was given. */
struct setting {
    struct known_option option;
    const char *value; /* NULL for a switch */
};

typedef ARRAY(struct setting) setting_list;

/* The command's own, those of every command, and the query's. The caller frees the array. */
option_list options_of(const struct command *command);

/* NULL if there is none of that name. */
const struct known_option *option_named(const option_list *options, const char *name);

/* These go by the argument's placeholder. Free text has no choices; the caller frees the list. */
string_list option_choices(const struct known_option *option);
bool option_needs_value(const struct known_option *option);
bool option_takes_path(const struct known_option *option);

bool setting_apply(struct setting setting, struct request *request, struct error *error);
bool settings_have(const setting_list *settings, const char *name);
