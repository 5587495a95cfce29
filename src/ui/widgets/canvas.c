#include "canvas.h"

#include "glyphs.h"

#include <stdlib.h>
#include <wchar.h>

void canvas_reset(struct canvas *canvas, int width, int height)
{
    size_t count = (size_t)width * (size_t)height;
    canvas->width = width;
    canvas->height = height;
    canvas->cursor_x = -1;
    canvas->targets.count = 0;
    canvas->cells = memory_resize(canvas->cells, count, sizeof *canvas->cells);
    for (size_t i = 0; i < count; i++)
        canvas->cells[i] = (struct cell){ .character = ' ' };
}

void canvas_copy(struct canvas *copy, const struct canvas *canvas)
{
    canvas_free(copy);
    *copy = *canvas;
    copy->targets.items =
        memory_copy(canvas->targets.items, canvas->targets.count, sizeof(struct target));
    copy->targets.capacity = canvas->targets.count;
    copy->cells = memory_copy(canvas->cells, (size_t)canvas->width * (size_t)canvas->height,
                              sizeof *copy->cells);
}

void canvas_free(struct canvas *canvas)
{
    free(canvas->cells);
    ARRAY_FREE(canvas->targets);
    *canvas = (struct canvas){ 0 };
}

void canvas_target(struct canvas *canvas, struct area area, enum target_kind kind, uint32_t item)
{
    if (area.width > 0 && area.height > 0)
        ARRAY_PUSH(canvas->targets, (struct target){ kind, item, area });
}

struct target canvas_target_at(const struct canvas *canvas, int x, int y)
{
    for (size_t i = canvas->targets.count; i-- > 0;)
        if (area_contains(canvas->targets.items[i].area, x, y))
            return canvas->targets.items[i];
    return (struct target){ .kind = TARGET_NONE };
}

struct area area_take_top(struct area *area, int rows)
{
    struct area taken = *area;
    taken.height = CLAMP(rows, 0, area->height);
    area->y += taken.height;
    area->height -= taken.height;
    return taken;
}

struct area area_take_bottom(struct area *area, int rows)
{
    struct area taken = *area;
    taken.height = CLAMP(rows, 0, area->height);
    area->height -= taken.height;
    taken.y += area->height;
    return taken;
}

/* What a character becomes on screen. */
struct shown {
    uint32_t first;
    uint32_t second; /* for the right one of two columns */
    int columns;
};

static struct shown show_next(const struct canvas *canvas, const char **text)
{
    uint32_t character = text_next_character(text);
    if (character < ' ' || character == 0x7f)
        return (struct shown){ '^', character ^ 0x40, 2 };
    if (character < 0x80)
        return (struct shown){ .first = character, .columns = 1 };

    int columns = canvas->is_ascii || text_is_control(character) ? -1 : wcwidth((wchar_t)character);
    return columns < 0 ? (struct shown){ .first = '?', .columns = 1 }
                       : (struct shown){ .first = character, .columns = columns };
}

int canvas_measure(const struct canvas *canvas, const char *text, int limit)
{
    int columns = 0;
    while (*text && columns <= limit)
        columns += show_next(canvas, &text).columns;
    return MIN(columns, limit + 1);
}

struct pen pen_at(struct canvas *canvas, struct area area, int row)
{
    int width = row >= 0 && row < area.height ? MAX(area.width, 0) : 0;
    return (struct pen){ .canvas = canvas, .x = area.x, .y = area.y + row, .end = area.x + width };
}

struct pen pen_take_left(struct pen *pen, int columns)
{
    struct pen taken = *pen;
    pen_skip(pen, columns);
    taken.end = pen->x;
    return taken;
}

struct pen pen_take_right(struct pen *pen, int columns)
{
    struct pen taken = *pen;
    taken.x = pen->end -= CLAMP(columns, 0, pen_room(pen));
    return taken;
}

void pen_target(const struct pen *pen, int columns, enum target_kind kind, uint32_t item)
{
    struct area area = { pen->x, pen->y, MIN(columns, pen_room(pen)), 1 };
    canvas_target(pen->canvas, area, kind, item);
}

void pen_skip(struct pen *pen, int columns)
{
    pen->x += CLAMP(columns, 0, pen_room(pen));
}

static struct cell *cell_at(const struct pen *pen, int x)
{
    return &pen->canvas->cells[(ptrdiff_t)pen->y * pen->canvas->width + x];
}

static void put(struct pen *pen, enum role role, uint32_t character)
{
    *cell_at(pen, pen->x++) =
        (struct cell){ .character = character, .role = role, .is_selected = pen->is_selected };
}

void pen_clear(const struct pen *pen, enum role role)
{
    for (struct pen eraser = *pen; eraser.x < eraser.end;)
        put(&eraser, role, ' ');
}

static const char *write_highlighted(struct pen *pen, enum role role, const char *text,
                                     struct span match)
{
    struct cell *last = NULL;
    for (const char *next = text; *text; text = next) {
        struct shown shown = show_next(pen->canvas, &next);
        if (shown.columns > pen_room(pen))
            break;
        if (shown.columns == 0) {
            if (last)
                last->accent = shown.first;
            continue;
        }

        bool is_match =
            match.length > 0 && text >= match.start && text < match.start + match.length;
        last = cell_at(pen, pen->x);
        put(pen, is_match ? ROLE_MATCH : role, shown.first);
        if (shown.columns == 2)
            put(pen, last->role, shown.second);
    }
    return text;
}

const char *pen_write(struct pen *pen, enum role role, const char *text)
{
    return write_highlighted(pen, role, text, (struct span){ 0 });
}

void pen_highlighted(struct pen *pen, enum role role, const char *text, struct span match)
{
    if (canvas_measure(pen->canvas, text, pen_room(pen)) <= pen_room(pen)) {
        write_highlighted(pen, role, text, match);
        return;
    }

    struct pen body = pen_take_left(pen, pen_room(pen) - 1);
    const char *rest = write_highlighted(&body, role, text, match);
    bool hides_match = match.length > 0 && match.start + match.length > rest;
    pen_write(pen, hides_match ? ROLE_MATCH : role, glyph(pen->canvas, GLYPH_ELLIPSIS));
}

void pen_text(struct pen *pen, enum role role, const char *text)
{
    pen_highlighted(pen, role, text, (struct span){ 0 });
}

void pen_print(struct pen *pen, enum role role, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = string_vformat(format, arguments);
    va_end(arguments);
    pen_text(pen, role, text);
    free(text);
}

void pen_hint(struct pen *pen, const char *key, const char *effect)
{
    pen_text(pen, ROLE_KEY, key);
    pen_print(pen, ROLE_PLAIN, " %s", effect);
    pen_skip(pen, 2);
}

void pen_column(struct pen *pen, enum role role, int columns, const char *text)
{
    struct pen column = pen_take_left(pen, columns);
    pen_right(&column, role, text);
}

void pen_left_column(struct pen *pen, enum role role, int columns, const char *text)
{
    struct pen column = pen_take_left(pen, columns);
    pen_text(&column, role, text);
}

void pen_right(struct pen *pen, enum role role, const char *text)
{
    struct pen right = pen_take_right(pen, canvas_measure(pen->canvas, text, pen_room(pen)));
    pen_text(&right, role, text);
}

void pen_right_print(struct pen *pen, enum role role, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = string_vformat(format, arguments);
    va_end(arguments);
    pen_right(pen, role, text);
    free(text);
}

/* Where the row that starts with this text ends. */
static const char *find_break(const struct canvas *canvas, const char *text, int width)
{
    const char *after_space = NULL;
    const char *start = text;
    int columns = 0;
    for (const char *next = text; *text; text = next) {
        columns += show_next(canvas, &next).columns;
        if (*text == ' ' && columns > width / 2)
            after_space = next;
        if (columns > width && text > start)
            return after_space ? after_space : text;
    }
    return text;
}

const char *pen_wrapped_row(struct pen *pen, enum role role, const char *text, int width)
{
    const char *end = find_break(pen->canvas, text, width);
    if (pen_room(pen) > 0) {
        char *line = string_copy_span(text, (size_t)(end - text));
        pen_write(pen, role, line);
        free(line);
    }
    return end;
}

int canvas_rows_needed(const struct canvas *canvas, const char *text, int width, int limit)
{
    int rows = 0;
    for (; *text && rows < limit; rows++)
        text = find_break(canvas, text, width);
    return rows;
}

void canvas_wrap(struct canvas *canvas, struct area area, enum role role, const char *text)
{
    for (int row = 0; row < area.height; row++) {
        struct pen pen = pen_at(canvas, area, row);
        if (row < area.height - 1)
            text = pen_wrapped_row(&pen, role, text, area.width);
        else
            pen_text(&pen, role, text);
    }
}

struct area area_inset(struct area area)
{
    if (area.width > 2) {
        area.x++;
        area.width -= 2;
    }
    return area;
}
