/* The programs and libraries, where their names are from, and a way to give them more. */
#include "dialogs.h"

#include "analysis/accounts/comparison.h"
#include "analysis/reports/modules.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum {
    AMOUNT_COLUMNS = 9,
    BUILD_COLUMNS = 9,
    NAMES_COLUMNS = 29,
    NARROW = 70, /* below this there is no build id */
    FACT_MARGIN = 12,
};

static void walk_place(void *list, struct place_walk *walk)
{
    list_walk(list, walk);
}

void modules_panel_toggle(struct explorer *explorer)
{
    if (modules_of(explorer->result)->ranked.count > 0)
        explorer->panel = explorer->panel == &modules_panel ? NULL : &modules_panel;
    else
        explorer_tell(explorer, ROLE_PLAIN, "This trace names no modules");
}

static bool check_folder(struct explorer *explorer, const char *typed)
{
    char *path = prompt_path(typed);
    struct stat status;
    int fault = stat(path, &status) != 0 ? errno : S_ISDIR(status.st_mode) ? 0 : ENOTDIR;
    free(path);
    if (fault != 0 && *typed)
        prompt_note(&explorer->prompt, ROLE_WARNING, "%s", strerror(fault));
    else
        prompt_note(&explorer->prompt, ROLE_FAINT,
                    "A folder with programs or debug files. Only the traced builds are used.");
    return fault == 0;
}

static void accept_folder(struct explorer *explorer, const char *typed)
{
    char *path = prompt_path(typed);
    prompt_close(&explorer->prompt);
    names_add_folder(explorer, path);
    if (!explorer->names.is_pending)
        explorer_tell(explorer, ROLE_PLAIN,
                      "This trace has no addresses that debug files could name");
    free(path);
}

static void add_fact(struct pager *pager, const char *name, const char *text)
{
    if (*text)
        pager_add(pager, ROLE_PLAIN, name, "%s", text);
}

static void show_module(struct explorer *explorer, const struct module *module)
{
    const struct trace *trace = explorer->result->trace;
    struct naming_outcome outcome = module_outcome(module);
    struct pager *pager = &explorer->pager;
    char *names = module_describe_names(module);
    pager_open(pager, "This module", FACT_MARGIN);
    add_fact(pager, "path", module->path);
    add_fact(pager, "build id", module->build_id);
    add_fact(pager, "names", names);
    add_fact(pager, "file here", trace_text(trace, outcome.file));
    if (!text_equals(trace_text(trace, outcome.build_id), module->build_id))
        add_fact(pager, "its id", trace_text(trace, outcome.build_id));
    char *lack = module->has_unnamed && module->mapping
                     ? mapping_explain_lack(trace, module->mapping)
                     : NULL;
    add_fact(pager, "problem", lack ? lack : trace_text(trace, outcome.problem));
    if (outcome.evidence == EVIDENCE_CODE)
        add_fact(pager, "caution",
                 "Every address is a call in this file, but no build id proves it the traced one. "
                 "An edit that moved no call would go unseen.");
    if (lack)
        pager_add(pager, ROLE_PLAIN, "to do", "Press a in the panel, and give a folder with %s.",
                  mapping_needs(module->mapping));
    free(lack);
    free(names);
}

static size_t wanted_rows(const struct explorer *explorer)
{
    return modules_of(explorer->result)->ranked.count;
}

static bool on_action(struct explorer *explorer, enum action action)
{
    static const struct prompt_kind folder = { .on_change = check_folder,
                                               .on_accept = accept_folder };
    struct list *list = component_state(explorer, &modules_panel.component);
    switch (action) {
    case ACTION_ADD_FOLDER:
        prompt_open(&explorer->prompt, &folder, NULL, "Debug files in: ", "");
        return true;
    case ACTION_ACCEPT:
        if (list->selected < wanted_rows(explorer))
            show_module(explorer, &modules_of(explorer->result)->ranked.items[list->selected]);
        return true;
    case ACTION_CANCEL:
        if (name_search_is_slow(&explorer->names))
            return false;
        explorer->panel = NULL;
        return true;
    default:
        return explorer_move_in_list(explorer, list, action, wanted_rows(explorer));
    }
}

static void update(struct explorer *explorer, int rows)
{
    list_fit(component_state(explorer, &modules_panel.component), wanted_rows(explorer), rows);
}

struct row_texts {
    const char *total;
    const char *unnamed;
    const char *name;
    const char *build_id;
    const char *names;
};

static void draw_row(struct pen pen, enum role role, enum role names_role, struct row_texts texts)
{
    bool is_wide = pen_room(&pen) >= NARROW;
    pen_clear(&pen, role);
    pen_column(&pen, role, AMOUNT_COLUMNS, texts.total);
    pen_column(&pen, role, AMOUNT_COLUMNS, texts.unnamed);
    pen_skip(&pen, 2);

    struct pen names = pen_take_right(&pen, MIN(NAMES_COLUMNS + 1, pen_room(&pen) / 2 + 1));
    struct pen build = pen_take_right(&pen, is_wide ? 1 + BUILD_COLUMNS : 0);
    pen_text(&pen, role, texts.name);
    pen_skip(&build, 1);
    pen_print(&build, role, "%.*s", BUILD_COLUMNS - 1, texts.build_id);
    pen_skip(&names, 1);
    pen_text(&names, names_role, texts.names);
}

static void draw_module(const struct result *result, struct pen pen, const struct module *module)
{
    char *names = module_describe_names(module);
    struct amount_text total = comparison_format(result, result->metric, module->total);
    struct amount_text unnamed = comparison_format(result, result->metric, module->unnamed);
    draw_row(pen, ROLE_PLAIN, module_wants_names(module) ? ROLE_WARNING : ROLE_PLAIN,
             (struct row_texts){ total.text, module->unnamed != 0 ? unnamed.text : "",
                                 *module->path ? text_base_name(module->path) : "[unknown]",
                                 module->build_id, names });
    free(names);
}

static void draw(const struct explorer *explorer, struct pen caption, struct pen titles,
                 struct area area)
{
    const struct list *list = component_updated(explorer, &modules_panel.component);
    const struct modules *modules = modules_of(explorer->result);
    pen_glyph(&caption, ROLE_FAINT, GLYPH_HORIZONTAL);
    pen_print(&caption, ROLE_STRONG, " Modules %zu/%zu ",
              MIN(list->selected + 1, modules->ranked.count), modules->ranked.count);
    pen_rule(&caption);
    draw_row(titles, ROLE_HEADING, ROLE_HEADING,
             (struct row_texts){ "TOTAL", "UNNAMED", "MODULE", "BUILD ID", "NAMES" });
    for (size_t i = list->first; i < list->end; i++)
        draw_module(explorer->result, list_pen(list, i, titles.canvas, area),
                    &modules->ranked.items[i]);
}

/* clang-format off */
static const struct keymap keys = { "In the modules panel", .bindings = (const struct binding[]){
    { { 'a' }, ACTION_ADD_FOLDER, "add debug files", "Look for names in one more folder" },
    { { PRESS_ENTER }, ACTION_ACCEPT, "details", "Show the module's files and full build id" },
    { { PRESS_ESCAPE }, ACTION_CANCEL, "close", "Close the panel" },
    { .action = ACTION_NONE },
} };
/* clang-format on */

const struct panel modules_panel = {
    .component = { "modules", sizeof(struct list), .walk = walk_place },
    .keys = &keys,
    .sheet = &modules_sheet,
    .on_action = on_action,
    .wanted_rows = wanted_rows,
    .update = update,
    .draw = draw,
};
