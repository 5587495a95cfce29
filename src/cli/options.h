/* From the command line to a request. */
#pragma once

#include "command.h"

/* arguments[0] is skipped. The request must be freed even after a failure. */
bool options_parse(const struct command *command, int count, char **arguments,
                   struct request *request, struct error *error);
