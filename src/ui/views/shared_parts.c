#include "shared_parts.h"

#include "model/names/names.h"

#include <inttypes.h>
#include <string.h>

enum {
    LEAST_SIGNATURE_COLUMNS = 8
};

static bool fits(const struct pen *pen, const char *name, const char *note)
{
    int room = pen_room(pen);
    int beside = *note ? 2 + canvas_measure(pen->canvas, note, room) : 0;
    return canvas_measure(pen->canvas, name, room) + beside <= room;
}

/* `int a::f(char) const` becomes `a::f(…)`. NULL for a name without parameters. */
static char *abbreviate(const struct canvas *canvas, const char *name)
{
    struct span bare = name_bare(name);
    const char *parameters = bare.start + bare.length;
    if (*parameters != '(')
        return NULL;
    return string_format("%.*s(%s)", (int)bare.length, bare.start,
                         parameters[1] == ')' ? "" : glyph(canvas, GLYPH_ELLIPSIS));
}

/* Rows without a name differ only in where they call from, and that in its last digits. */
char *format_place_note(const struct canvas *canvas, struct file_line source)
{
    if (!source.call.module)
        return file_line_format(source, false);

    const uint64_t last_digits = 0xffffff;
    uint64_t place = source.call.has_offset ? source.call.offset : source.call.address;
    if (source.call.has_offset || place <= last_digits)
        return string_format("@0x%" PRIx64, place);
    return string_format("@%s%06" PRIx64, glyph(canvas, GLYPH_ELLIPSIS), place & last_digits);
}

void pen_function(struct pen *pen, const struct explorer *explorer, enum role role, label_id label,
                  const char *note)
{
    pen_function_among(pen, explorer, role, label, note, &(neighbour_list){ 0 });
}

void pen_function_among(struct pen *pen, const struct explorer *explorer, enum role role,
                        label_id label, const char *note, const neighbour_list *neighbours)
{
    struct regex *sought = explorer_search(explorer)->regex;
    char *apart = name_apart(pen, explorer_result(explorer), label, neighbours);
    const char *name = apart ? apart : result_name(explorer_result(explorer), label);
    if (text_starts_with(name, note) && name[strlen(note)] == '+')
        note = ""; /* the module, which an unnamed function's name tells already */

    struct span match = { 0 };
    bool is_match = sought && regex_find(sought, name, &match);

    bool may_shorten =
        !apart && !explorer_result(explorer)->query.has_full_names && !fits(pen, name, note);
    char *brief = may_shorten ? abbreviate(pen->canvas, name) : NULL;
    if (brief && (!is_match || regex_find(sought, brief, &match)))
        name = brief;

    if (fits(pen, name, note))
        pen_right(pen, role == ROLE_FAINT ? role : ROLE_SOURCE, note);
    pen_highlighted(pen, role, name, match);

    const char *signature = label_signature(label_get(explorer_result(explorer)->labels, label));
    if (*signature && pen_room(pen) > LEAST_SIGNATURE_COLUMNS) {
        pen_take_right(pen, 1);
        pen_print(pen, ROLE_FAINT, "  %s", signature);
    }
    free(brief);
    free(apart);
}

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
