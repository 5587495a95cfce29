/*
 * The terminal together with the signals that concern it. Resizing, Ctrl-L, Ctrl-Z, a hang-up and
 * the signals that end a process are dealt with here, so a caller sees only its own keys.
 */
#pragma once

#include "terminal.h"

struct console {
    struct terminal terminal;
    int events;
    bool needs_drawing; /* for the caller to clear */
    bool has_ended;     /* by a hang-up or a signal; the caller may set it too */
    int fatal_signal;
};

bool console_open(struct console *console, struct terminal_options options, struct error *error);

/* Gives the terminal back. Does not return if a signal ended the console. */
void console_close(struct console *console);

/* Sleeps until something happens, or at most this long; -1 is no limit. */
void console_wait(struct console *console, int milliseconds);

/* False when none is waiting, or the console has ended. */
bool console_take_key(struct console *console, struct user_input *input);

/* Deals with the signals that have come, and tells whether EVENT_WORK_DONE was among them. */
bool console_take_events(struct console *console);
