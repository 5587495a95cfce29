/* All that a command takes, as one list for its parser, config, help and completions. */
#pragma once

#include "command.h"

typedef ARRAY(struct known_option) option_list;

/* The command's own, those of every command, and the query's. The caller frees the array. */
option_list options_of(const struct command *command);

/* NULL if there is none of that name. */
const struct known_option *option_named(const option_list *options, const char *name);

/* Free text has none. The caller frees the list. */
string_list option_choices(const struct known_option *option);

/* Its own, or else its choices: "a, b or c". The caller frees it. */
char *option_help(const struct known_option *option);

/* Only a trace knows its metrics, so these are just the usual ones. The caller frees the list. */
string_list usual_metric_names(const char *suffix);

static inline bool option_needs_value(const struct known_option *option)
{
    return option_takes_value(option) && option->type != OPTION_OPTIONAL;
}

bool setting_apply(struct setting setting, struct request *request, struct error *error);
bool settings_have(const setting_list *settings, const char *name);

/* Says what an unknown name may have meant. Returns false. */
bool option_refuse(const struct command *command, const char *typed, struct error *error);

/* The same for the command line, which is also pointed to the command's help. */
bool option_refuse_argument(const struct command *command, const char *typed, struct error *error);
