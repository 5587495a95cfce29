/* What the code around a recorded address is. Each takes the byte before the return address. */
#pragma once

#include "symbols/code/image.h"

/* Whether a call instruction could end with this byte. */
bool code_ends_call(const struct code_image *image, uint64_t address);

/* Whether the code that returns from a signal handler follows. */
bool code_precedes_signal_return(const struct code_image *image, uint64_t address);
