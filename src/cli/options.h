/* From the command line to a request. */
#pragma once

#include "command.h"

/* Those that every command takes besides the query's. Ends with a zeroed entry. */
extern const struct command_option common_options[];

/* arguments[0] is skipped. The request's query must be freed even after a failure. */
bool options_parse(const struct command *command, int count, char **arguments,
                   struct request *request, struct error *error);
