/* The explorer's defaults, from the user's config file. */
#pragma once

#include "option_table.h"

/* Adds --no-OPTION for each option that the config may hold, if there is not one already. */
void config_add_negations(option_list *options);

/* Whether `name` is --no- and then `other`. */
bool option_negates(const char *name, const char *other);

/* Applies what the given settings, which are to follow, do not override. No config is no error. */
bool config_apply(const setting_list *given, struct request *request, struct error *error);
