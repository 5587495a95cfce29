/* The frames above a row, on one line: those that share its row, or that have scrolled off. */
#include "../shared_parts.h"

#include "../../explorer.h"
#include "model/names/names.h"

#include <inttypes.h>

enum {
    LEAST_NAME_COLUMNS = 8
};

static label_id label_of_row(const struct explorer *explorer, row_id row)
{
    return tree_label(explorer->result->tree, outline_get(&explorer->outline, row)->node);
}

static char *bare_name_of_row(const struct explorer *explorer, row_id row)
{
    return span_copy(name_bare(result_name(explorer->result, label_of_row(explorer, row))));
}

static int columns_of(const struct pen *pen, const char *text)
{
    return canvas_measure(pen->canvas, text, pen_room(pen));
}

/* " › ", or " ›12› " across that many frames. */
static char *format_gap(const struct canvas *canvas, uint32_t frames)
{
    const char *crumb = glyph(canvas, GLYPH_CRUMB);
    return frames == 0 ? string_format(" %s ", crumb)
                       : string_format(" %s%" PRIu32 "%s ", crumb, frames, crumb);
}

void trail_draw_joined(struct pen *pen, const struct explorer *explorer, row_id row, int reserved)
{
    const struct outline *outline = &explorer->outline;
    row_id start = outline_start_of(outline, row);
    uint32_t frames = outline_get(outline, row)->depth - outline_get(outline, start)->depth;
    if (frames == 0)
        return;

    char *first = bare_name_of_row(explorer, start);
    char *own = bare_name_of_row(explorer, row);
    char *gap = format_gap(pen->canvas, frames - 1);
    int room =
        pen_room(pen) - reserved - columns_of(pen, own) - columns_of(pen, gap) - (int)sizeof "(.)";
    if (room >= MIN(columns_of(pen, first), LEAST_NAME_COLUMNS)) {
        struct pen name = pen_take_left(pen, MIN(room, columns_of(pen, first)));
        pen_text(&name, ROLE_FAINT, first);
        pen_text(pen, ROLE_KEY, gap);
    } else {
        string_replace(&gap, format_gap(pen->canvas, frames));
        pen_text(pen, ROLE_KEY, gap + 1);
    }
    free(gap);
    free(own);
    free(first);
}

/* Names the frame at `row` and moves that above it, and above its repeats: "walk x12". */
static char *take_crumb(const struct explorer *explorer, row_id *row, row_id outermost)
{
    const struct outline *outline = &explorer->outline;
    label_id label = label_of_row(explorer, *row);
    char *crumb = bare_name_of_row(explorer, *row);
    uint32_t repeats = 0;
    for (; *row != outermost && label_of_row(explorer, *row) == label; repeats++)
        *row = outline_get(outline, *row)->parent;
    if (repeats > 1)
        string_replace(&crumb, string_format("%s x%" PRIu32, crumb, repeats));
    return crumb;
}

void trail_draw_ancestors(struct pen pen, const struct explorer *explorer, row_id innermost)
{
    const struct outline *outline = &explorer->outline;
    row_id outermost = innermost;
    for (row_id row = innermost; outline_is_under_top(outline, row);
         row = outline_get(outline, outline_start_of(outline, row))->parent)
        outermost = row;

    pen_skip(&pen, 1);
    pen_glyph(&pen, ROLE_KEY, GLYPH_POINTER);
    pen_skip(&pen, 1);
    char *first = bare_name_of_row(explorer, outermost);
    int first_room = pen_room(&pen) / (outermost == innermost ? 1 : 3);
    struct pen name = pen_take_left(&pen, MIN(columns_of(&pen, first), first_room));
    pen_text(&name, ROLE_SOURCE, first);
    free(first);

    /* The nearest ancestors come first, for as long as they fit. */
    char *trail = string_copy("");
    char *gap = format_gap(pen.canvas, 0);
    int room = pen_room(&pen) - (int)sizeof " >99> ";
    row_id row = innermost;
    for (row_id above = row; row != outermost; row = above) {
        char *crumb = take_crumb(explorer, &above, outermost);
        string_replace(&crumb, string_format("%s%s%s", crumb, *trail ? gap : "", trail));
        if (*trail && columns_of(&pen, crumb) > room) {
            free(crumb);
            break;
        }
        string_replace(&trail, crumb);
    }
    string_replace(&gap, format_gap(pen.canvas, outline_get(outline, row)->depth -
                                                    outline_get(outline, outermost)->depth));
    if (*trail)
        pen_print(&pen, ROLE_SOURCE, "%s%s", gap, trail);
    free(gap);
    free(trail);
}
