/* What to say about an option that a command does not have. */
#pragma once

#include "command.h"

/* Says what an unknown name may have meant. Returns false. */
bool option_refuse(const struct command *command, const char *typed, struct error *error);

/* The same for the command line, which is also pointed to the command's help. */
bool option_refuse_argument(const struct command *command, const char *typed, struct error *error);
