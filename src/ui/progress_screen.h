/* What shows while the worker is busy. */
#pragma once

#include "base/array.h"
#include "base/progress.h"
#include "ui/ui.h"
#include "widgets/canvas.h"

/* The whole screen. */
void draw_loading(struct canvas *canvas, const string_list *files, const struct progress *progress,
                  int64_t nanoseconds);

/* The same before a followed file has anything to show. The program may be NULL. */
void draw_waiting(struct canvas *canvas, const string_list *files,
                  const struct ui_program *program);

/* The bottom line, over the last screen. */
void draw_working(struct canvas *canvas, const struct progress *progress, int64_t nanoseconds);

/* A corner of the last screen, while a part of that screen is stale but keys do not wait. */
void draw_updating(struct canvas *canvas, int64_t nanoseconds);
