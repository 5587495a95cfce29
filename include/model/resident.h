/* Memory that a process had, but that its heap trace does not show. */
#pragma once

#include "model/trace.h"

/* Whether the peak RSS is far above the heap's peak. */
bool resident_is_excessive(const struct trace *trace);

/* That as a warning, with the likely cause; NULL if it is not so. The caller frees it. */
char *resident_explain_excess(const struct trace *trace);
