/* How the user wants the terminal to be used. */
#pragma once

#include <stdbool.h>

struct terminal_options {
    bool is_ascii;
    bool leaves_mouse;
};
