/* One line of UTF-8 being typed. */
#pragma once

#include "../keys.h"
#include "canvas.h"

struct line_editor {
    char *text;
    size_t cursor; /* in bytes */
};

/* Puts the cursor at the end. */
void line_editor_set(struct line_editor *editor, const char *text);

/* Carries out an editing action, or inserts the key if it has none. True if the text changed. */
bool line_editor_edit(struct line_editor *editor, enum action action, key_code key);

/* Scrolls so that the cursor shows, and places the canvas's cursor. */
void line_editor_draw(const struct line_editor *editor, struct pen pen);
