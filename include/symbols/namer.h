/* Names from the programs and debug files on this machine. */
#pragma once

#include "model/naming/namer.h"

struct namer *namer_new(void);
void namer_free(struct namer *namer);
