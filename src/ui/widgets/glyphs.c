#include "glyphs.h"

#include <math.h>

struct forms {
    const char *unicode;
    const char *ascii;
};

static const char *choose(const struct canvas *canvas, struct forms forms)
{
    return canvas->is_ascii ? forms.ascii : forms.unicode;
}

const char *glyph(const struct canvas *canvas, enum glyph glyph)
{
    static const struct forms glyphs[] = {
        [GLYPH_ELLIPSIS] = { "…", "~" },     [GLYPH_OPEN] = { "▾", "-" },
        [GLYPH_CLOSED] = { "▸", "+" },       [GLYPH_LEAF] = { "·", "." },
        [GLYPH_BRANCH] = { "├", "|" },       [GLYPH_LAST_BRANCH] = { "└", "`" },
        [GLYPH_VERTICAL] = { "│", "|" },     [GLYPH_HORIZONTAL] = { "─", "-" },
        [GLYPH_SHIFTED] = { "«", "<" },      [GLYPH_CRUMB] = { "›", ">" },
        [GLYPH_FIRST_BRANCH] = { "┌", "," }, [GLYPH_JOINT_ABOVE] = { "┴", "+" },
        [GLYPH_JOINT_BELOW] = { "┬", "+" },  [GLYPH_TICK_LEFT] = { "┤", "+" },
        [GLYPH_HEAVY_LINE] = { "━", "=" },   [GLYPH_POINTER] = { "▲", "^" },
        [GLYPH_POINT] = { "•", "o" },        [GLYPH_FILL_SOLID] = { "█", "#" },
        [GLYPH_FILL_DARK] = { "▓", "%" },    [GLYPH_FILL_MEDIUM] = { "▒", "o" },
        [GLYPH_FILL_LIGHT] = { "░", ":" },   [GLYPH_FILL_CHECKED] = { "▚", "x" },
        [GLYPH_FILL_STRIPED] = { "≡", "=" },
    };
    return choose(canvas, glyphs[glyph]);
}

const char *glyph_level(const struct canvas *canvas, int eighths)
{
    static const struct forms levels[] = {
        { " ", " " }, { "▁", "_" }, { "▂", "." }, { "▃", "," }, { "▄", "-" },
        { "▅", "=" }, { "▆", "+" }, { "▇", "*" }, { "█", "#" },
    };
    return choose(canvas, levels[CLAMP(eighths, 0, 8)]);
}

void pen_glyph(struct pen *pen, enum role role, enum glyph shape)
{
    pen_write(pen, role, glyph(pen->canvas, shape));
}

void pen_rule(struct pen *pen)
{
    while (pen_room(pen) > 0)
        pen_glyph(pen, ROLE_FAINT, GLYPH_HORIZONTAL);
}

void pen_bar(struct pen *pen, enum role role, int columns, double share)
{
    static const struct forms widths[] = {
        { " ", " " }, { "▏", "." }, { "▎", "." }, { "▍", "." }, { "▌", ":" },
        { "▋", ":" }, { "▊", ":" }, { "▉", "#" }, { "█", "#" },
    };
    long eighths = share > 0 ? MAX(lround(MIN(share, 1) * columns * 8), 1) : 0;
    /* Blocks in reverse video would show the opposite of the share. */
    struct pen bar = pen_take_left(pen, columns);
    bar.is_selected = false;
    role = pen->is_selected ? ROLE_PLAIN : role;
    for (; pen_room(&bar) > 0; eighths -= 8)
        pen_write(&bar, role, choose(pen->canvas, widths[CLAMP(eighths, 0, 8)]));
}

void pen_sparkline(struct pen *pen, enum role role, const int64_t *values, size_t count)
{
    int64_t lowest = 0;
    int64_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        lowest = MIN(lowest, values[i]);
        highest = MAX(highest, values[i]);
    }

    struct pen line = pen_take_left(pen, (int)count);
    line.is_selected = false;
    role = pen->is_selected ? ROLE_PLAIN : role;
    for (size_t i = 0; i < count; i++) {
        double height = (double)values[i] - (double)lowest;
        double share = height > 0 ? height / ((double)highest - (double)lowest) : 0;
        pen_write(&line, role, glyph_level(pen->canvas, (int)ceil(share * 8)));
    }
}
