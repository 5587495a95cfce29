#pragma once

#include "../command.h"

extern const struct known_option print_command_options[];

/* As options_parse, but by the rules of heaptrack_print's parser. */
bool print_parse_arguments(int count, char **arguments, struct request *request,
                           struct error *error);

bool print_add_file(void *list, const char *path, struct error *error);
extern const struct print_options print_defaults;
