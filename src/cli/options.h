/* From the command line to a request. */
#pragma once

#include "command.h"

/* arguments[0] is skipped. The request must be freed even after a failure. */
bool options_parse(const struct command *command, int count, char **arguments,
                   struct request *request, struct error *error);

/* False for a first argument that is no command, option or file, but close to a command. */
bool options_check_first_word(const char *word, struct error *error);
