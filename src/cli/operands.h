/* The words of a command line that are not options. */
#pragma once

#include "command.h"

/* False for a first argument that is no command, option or file, but close to a command. */
bool operands_check_first_word(const char *word, struct error *error);

/* Puts them into the request as traces, a program or a word, whichever the command takes. */
bool operands_take(const struct command *command, int count, char **operands, bool has_options,
                   struct request *request, struct error *error);

/* False unless the query names a trace, and standard input can serve what asks for it. */
bool operands_check_files(const struct query *query, struct error *error);
