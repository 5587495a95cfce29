/* The warnings that naming adds to a trace. */
#pragma once

#include "model/naming/namer.h"

/* Each text is added once. */
void remark(struct trace *trace, const char *format, ...) PRINTF_LIKE(2, 3);

void remark_on_places(struct trace *trace, const struct symbol_places *places);

/* From the mappings' outcomes. */
void remark_on_outcomes(struct trace *trace, const struct symbol_places *places);
