/* The real terminal, through ncurses. For the main thread only. */
#pragma once

#include "../keys.h"
#include "../widgets/canvas.h"
#include "base/error.h"
#include "key_guard.h"
#include "mouse_reports.h"
#include "pacing.h"
#include "ui/terminal_options.h"

struct terminal {
    FILE *keyboard;
    struct screen *screen; /* ncurses's */
    int width;
    int height;
    bool is_ascii;
    bool has_colour;
    bool has_mouse;
    struct mouse_reports reports;
    struct pacing pacing;
    struct key_guard guard;
    char partial_character[5]; /* the bytes of a UTF-8 key so far */
};

bool terminal_open(struct terminal *terminal, struct terminal_options options, struct error *error);
void terminal_close(struct terminal *terminal);

/* Sends the cells that differ from what is on screen. */
void terminal_present(const struct terminal *terminal, const struct canvas *canvas);
void terminal_send(const char *sequence);
void terminal_repaint(void);
void terminal_update_size(struct terminal *terminal);

/* Hand the terminal back as it was, to the shell or another program, and take it again. */
void terminal_leave(struct terminal *terminal);
void terminal_return(struct terminal *terminal);

/* After a stop that could not be caught, during which a shell has set its own modes. */
void terminal_reclaim(struct terminal *terminal);

/* While another program reads the terminal too. Leaving the terminal ends this. */
void terminal_guard_keys(struct terminal *terminal, bool has_rival);

/* False when no key is waiting. */
bool terminal_read_key(struct terminal *terminal, struct user_input *input);
