/* The targets for what a user sets: the command line and the config file. */
#pragma once

#include "bundle.h"

/* One word a line, the command first. Whatever files are named, a seed is the trace. */
void run_arguments(const struct bundle *bundle, uint32_t round, FILE *out);

void run_config(const struct bundle *bundle, uint32_t round, FILE *out);
