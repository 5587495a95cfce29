#include "dialogs.h"

#include <string.h>

enum {
    AMOUNT_COLUMNS = 9,
    SOURCE_COLUMNS = 12,
    NARROW = 60, /* below this, only the switch, the amount and the rule show */
};

/* The rules that the panel lists. The caller frees the list. */
static id_list listed_rules(const struct rule_list *list)
{
    id_list listed = { 0 };
    for (rule_id id = 0; id < list->rules.count; id++)
        if (!list->rules.items[id].is_deleted)
            ARRAY_PUSH(listed, id);
    return listed;
}

void rules_panel_toggle(struct explorer *explorer)
{
    explorer->panel = explorer->panel == &rules_panel ? NULL : &rules_panel;
}

void rules_panel_select(struct explorer *explorer, const char *rule)
{
    const struct rule_list *list = &explorer->adopted->query.rules;
    struct list *shown = component_state(explorer, &rules_panel.component);
    id_list listed = listed_rules(list);
    for (size_t i = 0; i < listed.count; i++)
        if (strcmp(list->rules.items[listed.items[i]].text, rule) == 0)
            shown->selected = i;
    ARRAY_FREE(listed);
}

static void switch_all(struct explorer *explorer, bool is_enabled)
{
    struct query query = query_copy(&explorer->adopted->query);
    string_replace(&query.hidden_by, NULL);
    ARRAY_EACH (rule, query.rules.rules)
        rule->is_enabled = is_enabled && !rule->is_deleted;
    explorer_change(explorer, &query);
}

/* The rule's own metric, unless its stacks cost nothing there and something in another. */
static metric_id telling_metric(const struct result *result, metric_id own)
{
    size_t count = result->trace->metrics.count;
    for (size_t step = 0; step < count; step++) {
        metric_id metric = (metric_id)((own + step) % count);
        if (tree_weight(result->tree, result_weights(result, metric), ROOT_NODE).magnitude != 0)
            return metric;
    }
    return own;
}

static void show_what_it_hides(struct explorer *explorer, rule_id id)
{
    struct query query = query_copy(&explorer->adopted->query);
    string_replace(&query.hidden_by, string_copy(query.rules.rules.items[id].text));
    string_replace(&query.subtree, NULL);
    metric_id metric = explorer->figures.rules[id].metric;
    struct query trial = query_copy(&query);
    struct error error;
    if (explorer_preview(explorer, &trial, &error))
        metric = telling_metric(explorer->result, metric);
    string_replace(&query.metric, string_copy(explorer->result->trace->metrics.items[metric].name));
    if (explorer_change(explorer, &query)) {
        explorer->panel = NULL;
        explorer_select_hot_path(explorer);
    }
}

static void toggle_or_delete(struct explorer *explorer, rule_id id, bool deletes)
{
    struct query query = query_copy(&explorer->adopted->query);
    struct rule *rule = &query.rules.rules.items[id];
    string_replace(&query.hidden_by, NULL);
    if (!deletes) {
        rule->is_enabled = !rule->is_enabled;
    } else if (rule->source == RULE_FROM_TRACE || rule->source == RULE_BUILT_IN) {
        rule->is_enabled = false;
        explorer_tell(explorer, ROLE_PLAIN,
                      "This rule comes with the trace, so it is switched off instead");
    } else {
        explorer_tell(explorer, ROLE_PLAIN, "Deleted %s; u undoes", rule->text);
        rule_list_delete(&query.rules, id);
    }
    explorer_change(explorer, &query);
}

static bool on_action(struct explorer *explorer, enum action action)
{
    struct list *list = component_state(explorer, &rules_panel.component);
    id_list listed = listed_rules(&explorer->adopted->query.rules);
    bool has_moved = explorer_move_in_list(explorer, list, action, listed.count);
    rule_id selected =
        listed.count > 0 ? listed.items[MIN(list->selected, listed.count - 1)] : NO_ID;
    ARRAY_FREE(listed);

    if (action == ACTION_ADD_RULE)
        draft_rule(explorer, NO_ID);
    else if (action == ACTION_ALL_ON || action == ACTION_ALL_OFF)
        switch_all(explorer, action == ACTION_ALL_ON);
    else if (action == ACTION_CANCEL)
        rules_panel_toggle(explorer);
    else if (action == ACTION_EDIT_RULE && selected != NO_ID)
        draft_rule(explorer, selected);
    else if (action == ACTION_ACCEPT && selected != NO_ID)
        show_what_it_hides(explorer, selected);
    else if ((action == ACTION_TOGGLE || action == ACTION_DELETE_RULE) && selected != NO_ID)
        toggle_or_delete(explorer, selected, action == ACTION_DELETE_RULE);
    else
        return has_moved;
    return true;
}

static size_t wanted_rows(const struct explorer *explorer)
{
    return MAX(explorer->result->query.rules.rules.count, 1);
}

static void update(struct explorer *explorer, int rows)
{
    id_list listed = listed_rules(&explorer->result->query.rules);
    list_fit(component_state(explorer, &rules_panel.component), listed.count, rows);
    ARRAY_FREE(listed);
}

static void walk_place(void *list, struct place_walk *walk)
{
    list_walk(list, walk);
}

static const char *source_of(const struct rule_list *list, const struct rule *rule)
{
    if (rule->source == RULE_FROM_FILE)
        return text_base_name(list->files.items[rule->file]);
    return rule->source == RULE_FROM_KEYBOARD ? "unsaved" : rule_source_name(rule->source);
}

static void draw_titles(struct pen pen)
{
    bool is_wide = pen_room(&pen) >= NARROW;
    pen_clear(&pen, ROLE_HEADING);
    pen_text(&pen, ROLE_HEADING, " ON ");
    if (is_wide)
        pen_column(&pen, ROLE_HEADING, AMOUNT_COLUMNS, "STACKS");
    pen_column(&pen, ROLE_HEADING, AMOUNT_COLUMNS, "HIDES");
    if (is_wide) {
        pen_column(&pen, ROLE_HEADING, AMOUNT_COLUMNS, "ALONE");
        pen_skip(&pen, 2);
        pen_left_column(&pen, ROLE_HEADING, SOURCE_COLUMNS, "SOURCE");
    }
    pen_text(&pen, ROLE_HEADING, " RULE");
}

static void draw_rule(const struct explorer *explorer, struct pen pen, rule_id id)
{
    const struct rule_list *list = &explorer->result->query.rules;
    const struct rule *rule = &list->rules.items[id];
    struct rule_effect effect = explorer->figures.rules[id].effect;
    const struct unit *unit =
        &explorer->result->trace->metrics.items[explorer->figures.rules[id].metric].unit;
    bool is_used = effect.matched.stacks > 0;
    bool hides = is_used && rule->is_enabled && rule_action_of(rule) != RULE_KEEP;
    bool is_wide = pen_room(&pen) >= NARROW;
    enum role role = is_used && rule->is_enabled ? ROLE_PLAIN : ROLE_FAINT;

    pen_clear(&pen, ROLE_PLAIN);
    pen_text(&pen, ROLE_PLAIN, rule->is_enabled ? " [x]" : " [ ]");
    if (is_wide)
        pen_column(&pen, role, AMOUNT_COLUMNS,
                   is_used                            ? format_count(effect.matched.stacks).text
                   : live_is_growing(&explorer->live) ? "not yet"
                                                      : "unused");
    pen_column(&pen, role, AMOUNT_COLUMNS,
               hides ? format_amount(unit, effect.credited.amount).text : "-");
    if (is_wide) {
        pen_column(&pen, role, AMOUNT_COLUMNS,
                   is_used ? format_amount(unit, effect.swing).text : "-");
        pen_skip(&pen, 2);
        pen_left_column(&pen, role, SOURCE_COLUMNS, source_of(list, rule));
    }
    pen_skip(&pen, 1);
    pen_text(&pen, role, rule->text);
}

static void draw_caption(struct pen pen, const struct list *list, size_t count, const char *why_off)
{
    pen_glyph(&pen, ROLE_FAINT, GLYPH_HORIZONTAL);
    pen_print(&pen, ROLE_STRONG, " Rules %zu/%zu ", MIN(list->selected + 1, count), count);
    pen_glyph(&pen, ROLE_FAINT, GLYPH_HORIZONTAL);
    if (why_off)
        pen_print(&pen, ROLE_WARNING, " Off: %s ", why_off);
    else
        pen_text(&pen, ROLE_FAINT, " ALONE is what toggling the rule would change ");
    pen_rule(&pen);
}

static void draw(const struct explorer *explorer, struct pen caption, struct pen titles,
                 struct area area)
{
    const struct list *list = component_updated(explorer, &rules_panel.component);
    id_list listed = listed_rules(&explorer->result->query.rules);
    draw_titles(titles);
    const struct rule *rules = explorer->result->query.rules.rules.items;
    const struct rule *selected = listed.count > 0 ? &rules[listed.items[list->selected]] : NULL;
    draw_caption(caption, list, listed.count,
                 selected && !selected->is_enabled ? selected->why_off : NULL);

    for (size_t i = list->first; i < list->end; i++) {
        struct pen pen = list_pen(list, i, titles.canvas, area);
        pen_target(&pen, sizeof " [x]", TARGET_SWITCH, (uint32_t)i);
        draw_rule(explorer, pen, listed.items[i]);
    }
    if (listed.count == 0)
        canvas_wrap(titles.canvas, area_inset(area), ROLE_FAINT, "No rules yet; a adds one");
    ARRAY_FREE(listed);
}

/* clang-format off */
static const struct keymap keys = { "In the rules panel", .bindings = (const struct binding[]){
    { { ' ' }, ACTION_TOGGLE, "toggle", "Switch the rule on or off" },
    { { PRESS_ENTER }, ACTION_ACCEPT, "show", "Show just what the rule hides" },
    { { 'a' }, ACTION_ADD_RULE, "add", "Add a rule" },
    { { 'e' }, ACTION_EDIT_RULE, "edit", "Edit the rule" },
    { { 'd', PRESS_DELETE }, ACTION_DELETE_RULE, "delete", "Delete the rule" },
    { { '+' }, ACTION_ALL_ON, NULL, "Switch all rules on" },
    { { '-' }, ACTION_ALL_OFF, NULL, "Switch all rules off" },
    { { 'S' }, ACTION_SAVE_RULES, "save", "Save the rules to a file" },
    { { PRESS_ESCAPE }, ACTION_CANCEL, "close", "Close the panel" },
    { .action = ACTION_NONE },
} };
/* clang-format on */

const struct panel rules_panel = {
    .component = { "rules", sizeof(struct list), .walk = walk_place },
    .keys = &keys,
    .on_action = on_action,
    .wanted_rows = wanted_rows,
    .update = update,
    .draw = draw,
};
