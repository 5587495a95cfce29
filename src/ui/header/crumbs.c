#include "header.h"

#include "../widgets/glyphs.h"
#include "analysis/accounts/meaning.h"
#include "analysis/tracks/tracks.h"
#include "analysis/tree/path.h"

enum {
    SEPARATOR_COLUMNS = 3
};

string_list crumbs_list(const struct result *result)
{
    const struct query *query = &result->query;
    string_list crumbs = { 0 };
    if (query->time)
        ARRAY_PUSH(crumbs, meaning_with_range(result));
    if (!track_filter_is_empty(&query->tracks)) {
        char *kept = tracks_describe(result);
        string_list_format(&crumbs, "%s tracks", kept);
        free(kept);
    }
    if (query->hidden_by)
        string_list_format(&crumbs, "only what %s matches (Esc returns)", query->hidden_by);
    query_describe_steps(query, result->tree->shape->has_folded_runtime, &crumbs);
    if (query->is_inverted)
        string_list_add(&crumbs, "inverted");

    label_path path = { 0 };
    path_of_node(result->tree, result->top, &path);
    ARRAY_EACH (label, path)
        string_list_add(&crumbs, result_name(result, *label));
    ARRAY_FREE(path);
    return crumbs;
}

int crumbs_measure(const struct canvas *canvas, const string_list *crumbs)
{
    int columns = 0;
    for (size_t i = 0; i < crumbs->count && columns <= canvas->width; i++)
        columns += canvas_measure(canvas, crumbs->items[i], canvas->width) +
                   (i > 0 ? SEPARATOR_COLUMNS : 0);
    return columns;
}

/* The last crumbs matter most, so the first ones give way. */
void crumbs_draw(struct pen pen, const string_list *crumbs)
{
    size_t first = crumbs_measure(pen.canvas, crumbs) <= pen_room(&pen) ? 0 : crumbs->count - 1;
    int room = pen_room(&pen) - SEPARATOR_COLUMNS - 1 -
               canvas_measure(pen.canvas, crumbs->items[first], pen_room(&pen));
    for (; first > 0; first--) {
        room -= canvas_measure(pen.canvas, crumbs->items[first - 1], pen_room(&pen)) +
                SEPARATOR_COLUMNS;
        if (room < 0)
            break;
    }

    if (first > 0)
        pen_glyph(&pen, ROLE_FAINT, GLYPH_ELLIPSIS);
    for (size_t i = first; i < crumbs->count; i++) {
        if (i > 0)
            pen_print(&pen, ROLE_FAINT, " %s ", glyph(pen.canvas, GLYPH_CRUMB));
        pen_text(&pen, ROLE_SOURCE, crumbs->items[i]);
    }
}
