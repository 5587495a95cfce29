#include "objects_parts.h"

#include "base/secrets.h"
#include <inttypes.h>

enum {
    AMOUNT_COLUMNS = 10,
    BAR_COLUMNS = 8,
    FIELD_COLUMNS = 32, /* the most that a field's name may take from the type's */
    NARROW = 50,        /* below this there is room for one amount */
    WIDE = 72,          /* from here on there are bars and addresses */
};

/* A column for each order but that by name. A narrow screen has just the one that is sorted by. */
static int type_column_width(int width, enum type_order column, enum type_order order)
{
    return width >= NARROW || column == order % TYPES_BY_NAME ? AMOUNT_COLUMNS : 0;
}

static void draw_type_titles(struct pen pen, const struct objects_state *state, bool is_diff)
{
    static const char *const titles[] = {
        [TYPES_BY_RETAINED] = "RETAINED",
        [TYPES_BY_SELF] = "SELF",
        [TYPES_BY_COUNT] = "COUNT",
    };
    int width = pen_room(&pen);
    pen_clear(&pen, ROLE_HEADING);
    for (enum type_order column = 0; column < TYPES_BY_NAME; column++)
        pen_sortable_title(&pen, type_column_width(width, column, state->order), titles[column],
                           column == state->order);
    if (width >= WIDE)
        pen_column(&pen, ROLE_HEADING, AMOUNT_COLUMNS, is_diff ? "AFTER" : "");
    pen_skip(&pen, 1);
    pen_names_title(&pen, "TYPE", state->types.count, state->filter, state->order == TYPES_BY_NAME);
}

static void draw_type(struct pen pen, const struct explorer *explorer, enum type_order order,
                      struct type_row row, int64_t largest)
{
    const struct result *result = explorer_result(explorer);
    const int64_t amounts[] = {
        [TYPES_BY_RETAINED] = row.amounts.retained,
        [TYPES_BY_SELF] = row.amounts.self,
        [TYPES_BY_COUNT] = row.amounts.count,
    };
    bool is_diff = trace_base(result->trace);
    int width = pen_room(&pen);
    pen_clear(&pen, ROLE_PLAIN);
    for (enum type_order column = 0; column < TYPES_BY_NAME; column++) {
        const struct unit *unit = column == TYPES_BY_COUNT ? &UNIT_COUNT : &UNIT_BYTES;
        pen_column(&pen, role_of_amount(result, amounts[column], ROLE_PLAIN),
                   type_column_width(width, column, order),
                   (is_diff ? format_change : format_amount)(unit, amounts[column]).text);
    }
    if (width >= WIDE && is_diff) {
        pen_column(&pen, ROLE_PLAIN, AMOUNT_COLUMNS,
                   format_bytes(row.before + row.amounts.retained).text);
    } else if (width >= WIDE) {
        pen_skip(&pen, AMOUNT_COLUMNS - BAR_COLUMNS);
        pen_bar(&pen, ROLE_BAR, BAR_COLUMNS, (double)row.amounts.retained / (double)largest);
    }
    pen_skip(&pen, 2);
    pen_function(&pen, explorer, ROLE_PLAIN, row.label, "");
}

void objects_draw_types(const struct explorer *explorer, const struct objects_state *state,
                        struct canvas *canvas, struct area area)
{
    bool is_diff = trace_base(explorer_result(explorer)->trace);
    draw_type_titles(pen_at(canvas, area_take_top(&area, area.height >= 3), 0), state, is_diff);

    int64_t largest = 1;
    ARRAY_EACH (row, state->types)
        largest = MAX(largest, row->amounts.retained);

    const struct list *list = &state->list;
    for (size_t i = list->first; i < list->end; i++) {
        struct pen pen = list_pen(list, i, canvas, area);
        pen.is_selected &= !explorer_has_panel(explorer);
        draw_type(pen, explorer, state->order, state->types.items[i], largest);
    }
    if (state->types.count == 0)
        canvas_wrap(canvas, area_inset(area), ROLE_PLAIN,
                    state->filter ? "No type matches. Esc ends the filter."
                    : is_diff     ? "No type that passes the filters has changed."
                                  : "No live object passes the filters and the rules.");
}

static const struct object_graph *graph_of(const struct result *result, struct instance item)
{
    return retention_of(result, NULL)->dumps.items[item.dump].graph;
}

static void draw_field(struct pen *pen, const struct trace *trace, uint32_t field)
{
    struct pen name = *pen;
    name.end = MIN(pen->end, pen->x + FIELD_COLUMNS);
    char *text = field_format(trace, field);
    pen_text(&name, ROLE_SOURCE, text);
    free(text);
    pen->x = name.x;
}

/* The field is the object's own if that is a holder, and otherwise the one that leads to it. */
static void draw_object_name(struct pen *pen, const struct result *result, struct instance item,
                             bool is_holder)
{
    const struct object_graph *graph = graph_of(result, item);
    if (item.field != NO_STRING && !is_holder) {
        draw_field(pen, result->trace, item.field);
        pen_text(pen, ROLE_SOURCE, ": ");
    }
    pen_text(pen, ROLE_PLAIN, result_name(result, instance_type(result, item)));
    if (item.field != NO_STRING && is_holder) {
        pen_text(pen, ROLE_FAINT, " via ");
        draw_field(pen, result->trace, item.field);
    }
    if (item.repeats > 0)
        pen_print(pen, ROLE_STRONG, " (last of %s in a row)",
                  format_count((int64_t)item.repeats + 1).text);
    if (graph->title.count == 0 || graph->title.items[item.object] == NO_STRING)
        return;

    /* The heap has the command's words too. */
    const char *title = trace_text(result->trace, graph->title.items[item.object]);
    char *shown = result->query.has_full_command ? string_copy(title) : secrets_mask(title);
    pen_print(pen, ROLE_FAINT, " \"%s\"", shown);
    free(shown);
}

static void draw_object(struct pen pen, const struct result *result, struct instance item,
                        bool is_holder)
{
    const struct object_graph *graph = graph_of(result, item);
    int width = pen_room(&pen);
    pen_clear(&pen, ROLE_PLAIN);
    pen_take_right(&pen, 1);
    pen_column(&pen, ROLE_PLAIN, AMOUNT_COLUMNS, format_bytes(item.retained).text);
    pen_column(&pen, ROLE_PLAIN, width >= NARROW ? AMOUNT_COLUMNS : 0,
               format_bytes(graph->size.items[item.object]).text);
    pen_skip(&pen, 2);

    uint64_t address = graph->address.items[item.object];
    if (width >= WIDE && address != 0)
        pen_right_print(&pen, ROLE_FAINT, graph->has_ids ? "  @%" PRIu64 : "  0x%" PRIx64, address);
    draw_object_name(&pen, result, item, is_holder);
}

static void draw_heading(struct pen pen, const struct objects_page *page, size_t item)
{
    enum object_section section = section_of_item(page, item);
    size_t end = section == SECTION_HELD ? page->items.count : page->headings[section + 1];
    size_t count = end - item - 1;
    if (section == SECTION_PATH)
        pen_text(&pen, ROLE_STRONG, " Path from the root ");
    else
        pen_print(&pen, ROLE_STRONG, " %s %s reference%s ",
                  section == SECTION_HELD ? "Holds" : "Held by", format_count((int64_t)count).text,
                  text_plural(count));
    pen_rule(&pen);
}

static void draw_page_titles(struct pen pen, const struct result *result,
                             const struct objects_page *page)
{
    int width = pen_room(&pen);
    const char *type = result_name(result, page->type);
    pen_clear(&pen, ROLE_HEADING);
    pen_column(&pen, ROLE_HEADING, AMOUNT_COLUMNS, "RETAINED");
    pen_column(&pen, ROLE_HEADING, width >= NARROW ? AMOUNT_COLUMNS : 0, "SELF");
    pen_skip(&pen, 2);
    if (page->is_object)
        pen_print(&pen, ROLE_HEADING, "WHAT KEEPS THIS %s ALIVE", type);
    else if (page->items.count < page->instance_count)
        pen_print(&pen, ROLE_HEADING, "LARGEST %s OF %s INSTANCES OF %s",
                  format_count((int64_t)page->items.count).text,
                  format_count((int64_t)page->instance_count).text, type);
    else
        pen_print(&pen, ROLE_HEADING, "INSTANCES OF %s (%s)", type,
                  format_count((int64_t)page->items.count).text);
}

void objects_draw_page(const struct explorer *explorer, const struct objects_page *page,
                       struct canvas *canvas, struct area area)
{
    const struct result *result = explorer_result(explorer);
    draw_page_titles(pen_at(canvas, area_take_top(&area, area.height >= 3), 0), result, page);

    const struct list *list = &page->list;
    for (size_t i = list->first; i < list->end; i++) {
        struct pen pen = list_pen(list, i, canvas, area);
        pen.is_selected &= !explorer_has_panel(explorer);
        if (page->items.items[i].object == NO_ID)
            draw_heading(pen, page, i);
        else
            draw_object(pen, result, page->items.items[i],
                        page->is_object && section_of_item(page, i) == SECTION_HOLDERS);
    }
}
