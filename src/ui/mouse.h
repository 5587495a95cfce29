/* Drawing notes targets on the canvas, and a click does what its target stands for. */
#pragma once

#include "keys.h"
#include "widgets/canvas.h"

struct explorer;

/* A key or the mouse, on a screen of this canvas's size. */
void explorer_handle_input(struct explorer *explorer, struct user_input input,
                           const struct canvas *canvas);
