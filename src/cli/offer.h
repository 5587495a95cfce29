/* What the explorer does when it is given no trace: offer those in the current directory. */
#pragma once

#include "command.h"

enum exit_status offer_traces(const struct request *request, struct error *error);
