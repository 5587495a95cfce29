/* The most useful keys, as many as fit on one row. */
#include "explorer.h"

#include "analysis/reports/modules.h"
#include "analysis/time/counters.h"

static int hint_columns(const struct canvas *canvas, const struct binding *binding)
{
    return canvas_measure(canvas, key_label(binding->keys[0]).text, canvas->width) + 1 +
           canvas_measure(canvas, binding->hint, canvas->width) + 2;
}

static void draw_hint(struct pen *pen, const struct binding *binding)
{
    if (hint_columns(pen->canvas, binding) >
        pen_room(pen) + (binding->action == ACTION_QUIT ? 2 : 0))
        return;
    pen_target(pen, hint_columns(pen->canvas, binding) - 2, TARGET_KEY, binding->keys[0]);
    pen_hint(pen, key_label(binding->keys[0]).text, binding->hint);
}

static bool is_way_out(const struct binding *binding)
{
    return binding->action == ACTION_HELP || binding->action == ACTION_QUIT;
}

static bool needs_stacks(const struct binding *binding)
{
    enum action action = binding->action;
    return action != ACTION_MARK && action != ACTION_PEAK && action != ACTION_ZOOM_IN &&
           action != ACTION_WRITE;
}

static bool is_for_live(const struct binding *binding)
{
    return binding->action == ACTION_PAUSE || binding->action == ACTION_MARK_NOW;
}

/* One kind of rule is hinted at: the leak rule, wherever it has something to act on. */
static bool has_hint(const struct explorer *explorer, const struct binding *binding)
{
    const struct trace *trace = explorer->result->trace;
    if (counters_stand_alone(trace) && !explorer->panel && needs_stacks(binding))
        return false;
    bool has_leaks = trace_metric_of_kind(trace, METRIC_LEAK) != NO_ID;
    return binding->hint && binding->action != (has_leaks ? ACTION_HIDE_RULE : ACTION_LEAK_RULE);
}

void hint_bar_draw(const struct explorer *explorer, struct pen pen)
{
    const struct keymap *keys = explorer_keys(explorer);
    int reserved = 0;
    KEYMAP_EACH (binding, &global_keys)
        reserved += is_way_out(binding) ? hint_columns(pen.canvas, binding) : 0;

    struct pen others = pen;
    pen_take_right(&others, reserved - 2);
    KEYMAP_EACH (binding, &global_keys)
        if (is_for_live(binding) && live_is_followed(&explorer->live) && !explorer->panel)
            draw_hint(&others, binding);
    if (!explorer->panel && explorer_may_lack_names(explorer) &&
        modules_lack_names(explorer->result))
        draw_hint(&others, &(struct binding){ { 'I' }, ACTION_MODULES, .hint = "names" });
    KEYMAP_EACH (binding, keys)
        if (has_hint(explorer, binding))
            draw_hint(&others, binding);
    KEYMAP_EACH (binding, &global_keys)
        if (!explorer->panel && has_hint(explorer, binding) && !is_way_out(binding) &&
            !is_for_live(binding) && keymap_find(keys, binding->keys[0]) == ACTION_NONE)
            draw_hint(&others, binding);

    pen_skip(&pen, others.x - pen.x);
    KEYMAP_EACH (binding, &global_keys)
        if (is_way_out(binding))
            draw_hint(&pen, binding);
}
