/* Running another program, such as an editor, on the terminal. */
#pragma once

#include "base/array.h"
#include "base/error.h"

/* Waits for its end. Its input is `keyboard`. Ctrl-C is its alone, and Ctrl-Z stops both. */
bool foreground_run(const string_list *arguments, int keyboard, struct error *error);
