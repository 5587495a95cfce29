/* The finding: its row, which is there from the start so that nothing moves, and its key. */
#include "header.h"

#include "../explorer.h"
#include "../views/suspects/suspects_view.h"
#include "analysis/suspects/finding.h"

enum {
    LEAST_NAME_COLUMNS = 16
};

/* The old one shows until the new one is made. */
struct finding_line {
    struct finding finding;
    stamp stamp;
};

static void free_state(void *state)
{
    finding_free(&((struct finding_line *)state)->finding);
}

static const struct component component = { "finding", sizeof(struct finding_line),
                                            .free_state = free_state };

static void find(struct explorer *explorer)
{
    struct finding_line *line = component_state(explorer, &component);
    const struct suspects *suspects = suspects_view_ranking(explorer);
    if (suspects) {
        finding_free(&line->finding);
        *line = (struct finding_line){ finding_of(explorer->result, suspects),
                                       explorer->result->stamp };
    }
}

void finding_line_update(struct explorer *explorer)
{
    const struct finding_line *line = component_state(explorer, &component);
    if (line->stamp != explorer->result->stamp)
        explorer_request_chart(explorer, find);
}

static int columns_of(const struct pen *pen, const char *text)
{
    return canvas_measure(pen->canvas, text, pen->canvas->width);
}

/* The text if the spare columns suffice, which it then takes; or else nothing. */
static const char *if_room(const struct pen *pen, const char *text, int *spare)
{
    if (columns_of(pen, text) > *spare)
        return "";
    *spare -= columns_of(pen, text);
    return text;
}

/* The name is cut only once all but the claim has given way. */
static void draw_sentence(struct pen pen, const struct finding *finding)
{
    enum role role = finding->kind == FINDING_GROWTH ? ROLE_WARNING : ROLE_PLAIN;
    int name_room = MAX(pen_room(&pen) - columns_of(&pen, finding->claim), LEAST_NAME_COLUMNS);
    struct pen name = pen_take_left(&pen, MIN(columns_of(&pen, finding->name), name_room));
    int spare = pen_room(&pen) - columns_of(&pen, finding->claim);
    const char *aside = if_room(&pen, finding->aside, &spare);
    const char *detail = if_room(&pen, finding->detail, &spare);
    pen_text(&name, ROLE_STRONG, finding->name);
    pen_text(&pen, ROLE_SOURCE, if_room(&pen, finding->place, &spare));
    pen_print(&pen, role, "%s%s%s", finding->claim, detail, aside);
}

void finding_line_draw(const struct explorer *explorer, struct pen pen)
{
    const struct finding_line *line = component_updated(explorer, &component);
    const struct finding *finding = &line->finding;
    if (finding->kind != FINDING_NONE) {
        pen_target(&pen, pen_room(&pen), TARGET_KEY, '>');
        pen_right(&pen, ROLE_FAINT, " go");
        pen_right(&pen, ROLE_KEY, "  >");
    }
    if (trace_is_early(explorer->result->trace))
        pen_text(&pen, ROLE_FAINT, "No finding until all is read.");
    else if (!finding->lead)
        pen_text(&pen, ROLE_FAINT, "Looking for growth...");
    else
        pen_text(&pen, ROLE_PLAIN, finding->lead);
    if (finding->kind != FINDING_NONE)
        draw_sentence(pen, finding);
}

static void go_to_peak(struct explorer *explorer)
{
    explorer_choose_metric(explorer, trace_metric_of_kind(explorer->result->trace, METRIC_PEAK));
    explorer_select_in_passing(explorer, finding_peak_node(explorer->result));
    explorer_go_to_tree(explorer);
}

void finding_go(struct explorer *explorer)
{
    if (!finding_is_offered(explorer->result->trace)) {
        explorer_tell(explorer, ROLE_PLAIN, "A finding needs a heap over time, and no diff");
        return;
    }

    const struct finding_line *line = component_state(explorer, &component);
    if (line->stamp != explorer->result->stamp)
        find(explorer);
    if (line->stamp != explorer->result->stamp)
        return;

    if (line->finding.kind == FINDING_NONE) {
        explorer_tell(explorer, ROLE_PLAIN, "There is no line to go to");
        return;
    }
    explorer->panel = NULL;
    if (line->finding.kind == FINDING_PEAK) {
        go_to_peak(explorer);
    } else {
        explorer->view = &suspects_view;
        suspects_view.on_action(explorer, ACTION_FIRST);
    }
}
