/* One panel at a time stands under the view, and takes the keys. */
#include "dialogs.h"

static const struct panel_ops {
    enum scope scope;
    bool (*on_action)(struct explorer *explorer, enum action action);
    int (*wanted_height)(const struct explorer *explorer);
    void (*draw)(struct explorer *explorer, struct canvas *canvas, struct area area);
} panels[] = {
    [PANEL_RULES] = { SCOPE_RULES, rules_panel_on_action, rules_panel_wanted_height,
                      rules_panel_draw },
    [PANEL_TRACKS] = { SCOPE_TRACKS, tracks_panel_on_action, tracks_panel_wanted_height,
                       tracks_panel_draw },
};

void panel_toggle(struct explorer *explorer, enum panel_kind kind)
{
    struct panel *panel = &explorer->panel;
    panel->is_open = !panel->is_open || panel->kind != kind;
    panel->kind = kind;
}

bool panel_on_action(struct explorer *explorer, enum action action)
{
    return panels[explorer->panel.kind].on_action(explorer, action);
}

void panel_draw(struct explorer *explorer, struct canvas *canvas, struct area *body)
{
    const struct panel_ops *panel = &panels[explorer->panel.kind];
    int height = MIN(panel->wanted_height(explorer), (body->height + 1) / 2);
    panel->draw(explorer, canvas, area_take_bottom(body, height));
}

enum scope scope_in_charge(const struct explorer *explorer)
{
    return explorer->panel.is_open ? panels[explorer->panel.kind].scope : explorer->view->scope;
}
