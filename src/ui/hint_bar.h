/* The most useful keys, as many as fit on one row. */
#pragma once

#include "keys.h"
#include "model/trace.h"
#include "widgets/canvas.h"

/* The scope's own hints come first; help and quit show however little room there is. */
void hint_bar_draw(struct pen pen, enum scope scope, const struct trace *trace);
