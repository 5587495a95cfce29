/* The explorer on programs while they are being recorded. */
#pragma once

#include "command.h"

/* False, with an error, if the request or the terminal rules --live out. */
bool record_live_check(const struct request *request, struct error *error);

/* Where a command's output goes; NULL for attached programs. The caller frees it. */
char *record_live_output_path(const struct record_options *options);

/* Returns when the user quits: true if the recording is over or about to be. */
bool record_live_explore(const struct request *request, struct recorder *recorder,
                         const char *output_path);
