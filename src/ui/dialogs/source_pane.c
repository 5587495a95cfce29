/* The selected row's source, with costs in the margin, and the way from there to an editor. */
#include "dialogs.h"

#include "analysis/accounts/comparison.h"
#include "analysis/reports/line_costs.h"
#include "analysis/reports/modules.h"
#include "analysis/reports/source_file.h"
#include "analysis/tree/node_frame.h"

#include <inttypes.h>
#include <string.h>

enum {
    AMOUNT_COLUMNS = 9,
    NUMBER_COLUMNS = 7,
};

struct source_pane {
    struct source_file file;
    const struct frame *frame; /* the selection's; NULL for a row without a file */
    struct line_costs costs;
    stamp stamp; /* of the costs */
};

static void free_state(void *state)
{
    struct source_pane *pane = state;
    source_file_free(&pane->file);
    line_costs_free(&pane->costs);
}

static const struct component component = { "source", sizeof(struct source_pane),
                                            .free_state = free_state };

void source_pane_toggle(struct explorer *explorer)
{
    explorer->shows_source = !explorer->shows_source;
    explorer->panel = NULL;
}

static const struct frame *selected_frame(const struct explorer *explorer)
{
    const struct outline_row *row = explorer_selected_row(explorer);
    return row ? node_witness(explorer->result, row->node, row->depth).frame : NULL;
}

/* The caller frees it. */
static char *explain_missing_line(const struct explorer *explorer)
{
    const struct trace *trace = explorer->result->trace;
    const struct frame *frame = selected_frame(explorer);
    if (!frame)
        return string_copy("This row is no place in the code.");
    if (explorer->names.is_pending && !explorer->result->source->unnamed)
        return string_copy("This row has no source line yet: debug files are being looked for.");

    mapping_id id = trace_location_of_frame(trace, frame)->mapping;
    if (id == NO_ID)
        return string_copy("The trace has no source line for this row, nor an address by which "
                           "to find one in a debug file.");

    const struct mapping *mapping = &trace->mappings.items[id];
    const char *module = text_base_name(trace_text(trace, mapping->path));
    if (mapping->outcome.origin == NAMES_FROM_DEBUG_INFO)
        return string_format("The debug information of %s has no line for this code. "
                             "Compile this part of it with -g.",
                             module);

    char *lack = mapping_explain_lack(trace, mapping);
    bool has_lack = mapping->outcome.origin > NAMES_FROM_SYMBOLS;
    char *text =
        string_format("There are no lines for %s%s%s. If it was built with -g, press I, "
                      "then a, and give a folder with %s.",
                      module, has_lack ? ": " : "", has_lack ? lack : "", mapping_needs(mapping));
    free(lack);
    return text;
}

/* Reads the selected row's file unless it is at hand. NULL for a row that has none. */
static const struct frame *load_selection(const struct explorer *explorer, struct source_pane *pane)
{
    const struct frame *frame = selected_frame(explorer);
    if (!frame || frame->file == NO_STRING)
        return NULL;

    const char *recorded_path = trace_text(explorer->result->trace, frame->file);
    if (!text_equals(pane->file.recorded_path, recorded_path)) {
        source_file_free(&pane->file);
        pane->file =
            source_file_read(recorded_path, explorer->source_maps, explorer->result->trace);
        pane->stamp = 0;
    }
    return frame;
}

static void draw_line(struct pen pen, const struct explorer *explorer, uint32_t line,
                      bool is_current)
{
    const struct source_pane *pane = component_updated(explorer, &component);
    int64_t cost = line_cost(&pane->costs, line);
    pen_column(&pen, ROLE_BAR, AMOUNT_COLUMNS,
               cost != 0 ? comparison_format(explorer->result, explorer->result->metric, cost).text
                         : "");
    pen_column(&pen, ROLE_FAINT, NUMBER_COLUMNS, format_exact(&UNIT_COUNT, line).text);
    pen_print(&pen, ROLE_KEY, " %s ", is_current ? glyph(pen.canvas, GLYPH_CRUMB) : " ");
    pen_text(&pen, is_current ? ROLE_STRONG : ROLE_PLAIN, pane->file.lines.items[line - 1]);
}

void source_pane_update(struct explorer *explorer)
{
    struct source_pane *pane = component_state(explorer, &component);
    pane->frame = load_selection(explorer, pane);
    if (pane->frame && !pane->file.problem && pane->stamp != explorer->result->stamp) {
        line_costs_free(&pane->costs);
        pane->costs = line_costs_of(explorer->result, pane->frame->file);
        pane->stamp = explorer->result->stamp;
    }
}

static void draw_lines(const struct explorer *explorer, struct canvas *canvas, struct area area,
                       const struct source_pane *pane)
{
    const struct frame *frame = pane->frame;
    int64_t count = (int64_t)pane->file.lines.count;
    int64_t first = CLAMP((int64_t)frame->line - area.height / 2, 1, count + 1 - area.height);
    for (int row = 0; row < area.height && first + row <= count; row++)
        draw_line(pen_at(canvas, area, row), explorer, (uint32_t)(first + row),
                  first + row == frame->line);
}

void source_pane_draw(const struct explorer *explorer, struct canvas *canvas, struct area area)
{
    const struct source_pane *pane = component_updated(explorer, &component);
    const struct frame *frame = pane->frame;
    const struct source_file *file = &pane->file;
    struct pen caption = pen_at(canvas, area_take_top(&area, 1), 0);
    pen_glyph(&caption, ROLE_FAINT, GLYPH_HORIZONTAL);
    if (frame)
        pen_print(&caption, ROLE_SOURCE, " %s:%" PRIu32 " ", file->path, frame->line);
    pen_rule(&caption);

    char *problem = frame ? string_copy(file->problem) : explain_missing_line(explorer);
    if (!frame || problem)
        canvas_wrap(canvas, area_inset(area), ROLE_PLAIN, problem);
    else if (frame->line > file->lines.count)
        canvas_wrap(canvas, area_inset(area), ROLE_WARNING,
                    "The file has no such line, so it is not the one that was compiled.");
    else
        draw_lines(explorer, canvas, area, pane);
    free(problem);
}

/* The setting may carry options, as in `emacs -nw`. It is split at blanks; no shell sees it. */
static string_list editor_words(void)
{
    static const char *const settings[] = { "VISUAL", "EDITOR" };
    string_list words = { 0 };
    for (size_t i = 0; i < COUNT_OF(settings) && words.count == 0; i++) {
        for (const char *rest = getenv(settings[i]); rest && *(rest += strspn(rest, " \t"));) {
            ARRAY_PUSH(words, string_copy_span(rest, strcspn(rest, " \t")));
            rest += strlen(ARRAY_LAST(words));
        }
    }
    if (words.count == 0)
        string_list_add(&words, "vi");
    return words;
}

void open_in_editor(struct explorer *explorer)
{
    struct source_pane *pane = component_state(explorer, &component);
    const struct frame *frame = load_selection(explorer, pane);
    struct source_file *file = &pane->file;
    if (!frame || file->problem) {
        char *problem = frame ? string_copy(file->problem) : explain_missing_line(explorer);
        explorer_tell(explorer, ROLE_WARNING, "%s", problem);
        free(problem);
        return;
    }

    string_list_free(&explorer->program);
    explorer->program = editor_words();
    string_list_format(&explorer->program, "+%" PRIu32, MAX(frame->line, 1));
    string_list_add(&explorer->program, file->path);
    source_file_free(file);
}
