/* What shows while the worker is busy. */
#pragma once

#include "base/progress.h"
#include "widgets/canvas.h"

/* The whole screen. */
void draw_loading(struct canvas *canvas, const char *path, const struct progress *progress,
                  int64_t nanoseconds);

/* The bottom line, over the last screen. */
void draw_working(struct canvas *canvas, const struct progress *progress, int64_t nanoseconds);
