/* The most useful keys, as many as fit on one row. */
#pragma once

#include "keys.h"
#include "model/trace.h"
#include "widgets/canvas.h"

/* The hints of the keymap in charge come first; help and quit show however little room there is. */
void hint_bar_draw(struct pen pen, const struct keymap *keys, bool is_of_panel,
                   const struct trace *trace);
