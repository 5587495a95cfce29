/* Counter files that are being recorded. Each line is parsed once, however often they are read. */
#pragma once

#include "model/trace.h"

typedef ARRAY(struct growing_file) growing_counters;

/* What the file holds now. NULL unless it is sound and as `record` writes it: load it then. */
struct trace *growing_counters_read(growing_counters *files, const char *path, bool *stands_alone);

void growing_counters_free(growing_counters *files);
