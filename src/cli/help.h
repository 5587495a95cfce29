/* What --help and --version print. */
#pragma once

#include "command.h"

/* The default command's help is the program's, and also introduces the other commands. */
void help_write(const struct command *command, FILE *out);
void help_write_version(FILE *out);
