#include "shared_parts.h"

#include "../widgets/glyphs.h"

void pen_sortable_title(struct pen *pen, int columns, const char *title, bool is_sorted_by)
{
    struct pen column = pen_take_left(pen, columns);
    pen_right(&column, ROLE_HEADING, title);
    if (is_sorted_by)
        pen_right(&column, ROLE_HEADING, glyph(pen->canvas, GLYPH_OPEN));
}

void pen_names_title(struct pen *pen, const char *title, size_t count, const char *filter,
                     bool is_sorted_by)
{
    pen_print(pen, ROLE_HEADING, "%s%s (%s%s%s)",
              is_sorted_by ? glyph(pen->canvas, GLYPH_OPEN) : " ", title,
              format_count((int64_t)count).text, filter ? " matching " : "", filter ? filter : "");
}
