/* The call test and the unwind tables, on bytes that need not be an ELF file. */
#pragma once

#include "bundle.h"

/*
 * The first line is the addresses, in hexadecimal. The rest is one executable segment, which
 * begins with its unwind index. It is taken as each machine's code in turn.
 */
void run_machine_code(const struct bundle *bundle, uint32_t round, FILE *out);
