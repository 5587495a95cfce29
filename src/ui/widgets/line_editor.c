#include "line_editor.h"

#include "glyphs.h"

#include <stdlib.h>
#include <string.h>

void line_editor_set(struct line_editor *editor, const char *text)
{
    string_replace(&editor->text, string_copy(text));
    editor->cursor = strlen(editor->text);
}

static size_t step_back(const char *text, size_t offset)
{
    while (offset > 0 && (text[--offset] & 0xc0) == 0x80)
        continue;
    return offset;
}

static size_t step_forward(const char *text, size_t offset)
{
    const char *cursor = text + offset;
    if (*cursor)
        text_next_character(&cursor);
    return (size_t)(cursor - text);
}

static size_t start_of_word(const char *text, size_t offset)
{
    static const char separators[] = " :/.,(<";
    while (offset > 0 && strchr(separators, text[offset - 1]))
        offset--;
    while (offset > 0 && !strchr(separators, text[offset - 1]))
        offset--;
    return offset;
}

static bool replace(struct line_editor *editor, size_t from, size_t to, const char *inserted)
{
    string_replace(&editor->text,
                   string_format("%.*s%s%s", (int)from, editor->text, inserted, editor->text + to));
    editor->cursor = from + strlen(inserted);
    return from != to || *inserted;
}

static bool insert(struct line_editor *editor, key_code key)
{
    if (key >= PRESS_UP || text_is_control(key))
        return false;
    char bytes[5];
    text_encode_character(key, bytes);
    return replace(editor, editor->cursor, editor->cursor, bytes);
}

bool line_editor_edit(struct line_editor *editor, enum action action, key_code key)
{
    const char *text = editor->text;
    size_t cursor = editor->cursor;
    switch (action) {
    case ACTION_LEFT:
        editor->cursor = step_back(text, cursor);
        return false;
    case ACTION_RIGHT:
        editor->cursor = step_forward(text, cursor);
        return false;
    case ACTION_FIRST:
        editor->cursor = 0;
        return false;
    case ACTION_LAST:
        editor->cursor = strlen(text);
        return false;
    case ACTION_ERASE_BEFORE:
        return replace(editor, step_back(text, cursor), cursor, "");
    case ACTION_ERASE_HERE:
        return replace(editor, cursor, step_forward(text, cursor), "");
    case ACTION_ERASE_WORD:
        return replace(editor, start_of_word(text, cursor), cursor, "");
    case ACTION_ERASE_REST:
        return replace(editor, cursor, strlen(text), "");
    case ACTION_ERASE_LINE:
        return replace(editor, 0, strlen(text), "");
    default:
        return insert(editor, key);
    }
}

void line_editor_draw(const struct line_editor *editor, struct pen pen)
{
    if (pen_room(&pen) == 0)
        return;

    /* Leave a column for the cursor and one for an ellipsis. */
    char *before = string_copy_span(editor->text, editor->cursor);
    int room = pen_room(&pen) - 2;
    size_t start = editor->cursor;
    while (start > 0 && canvas_measure(pen.canvas, before + step_back(before, start), room) <= room)
        start = step_back(before, start);

    if (start > 0)
        pen_glyph(&pen, ROLE_FAINT, GLYPH_ELLIPSIS);
    pen_write(&pen, ROLE_PLAIN, before + start);
    pen.canvas->cursor_x = MIN(pen.x, pen.end - 1);
    pen.canvas->cursor_y = pen.y;
    pen_text(&pen, ROLE_PLAIN, editor->text + editor->cursor);
    free(before);
}
