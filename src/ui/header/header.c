#include "header.h"

#include "../explorer.h"
#include "analysis/accounts/comparison.h"
#include "analysis/accounts/meaning.h"
#include "analysis/suspects/finding.h"
#include "analysis/time/counters.h"
#include "analysis/time/time_range.h"

#include <inttypes.h>
#include <string.h>

enum {
    ROOMY_ROWS = 30,
    LEAST_ADVICE_COLUMNS = 44,
};

static void draw_name_search(struct pen *pen, const struct progress *progress)
{
    uint64_t done = progress->done;
    uint64_t total = progress->total;
    pen_right(pen, ROLE_TITLE, "  Esc stops ");
    if (done < total)
        pen_right_print(pen, ROLE_WARNING, ", %.0f%%", 100 * (double)done / (double)total);
    pen_right(pen, ROLE_WARNING, "  finding names");
}

static void draw_title(const struct explorer *explorer, struct pen pen)
{
    const struct trace *trace = explorer->result->trace;
    const struct recording *recording = trace_subject(trace);
    instant duration = trace_duration(trace);
    char *facts =
        string_format("  %s%s%s ", recording->format, duration > 0 ? "  " : "",
                      duration > 0 ? format_with_unit(&recording->axis, duration).text : "");

    pen_clear(&pen, ROLE_TITLE);
    pen_text(&pen, ROLE_TITLE, " stackdive  ");
    if (name_search_is_slow(&explorer->names))
        draw_name_search(&pen, &explorer->names.progress);
    else if (pen_room(&pen) > 2 * (int)strlen(facts))
        pen_right(&pen, ROLE_TITLE, facts);
    if (trace_merged_count(trace) > 1)
        pen_print(&pen, ROLE_TITLE, "%zu files: ", trace_merged_count(trace));
    else if (recording->series.process_count > 1)
        pen_print(&pen, ROLE_TITLE,
                  "series of %" PRIu32 " processes: ", recording->series.process_count);
    else if (recording->series.snapshot_count > 1)
        pen_print(&pen, ROLE_TITLE, "series of %" PRIu32 ": ", recording->series.snapshot_count);
    pen_text(&pen, ROLE_TITLE, recording->command ? recording->command : recording->path);
    free(facts);
}

static void draw_account(const struct explorer *explorer, struct pen *pen)
{
    const struct result *result = explorer->result;
    struct metric_account account = explorer->figures.chosen;
    size_t rule_count = 0;
    for (rule_id id = 0; id < result->query.rules.rules.count; id++)
        rule_count += explorer->figures.rules[id].metric == result->metric &&
                      explorer->figures.rules[id].effect.credited.amount != 0;

    pen_print(pen, ROLE_STRONG, "%s %s", meaning_of(result, result->metric).word,
              comparison_format(result, result->metric, account.visible).text);
    if (trace_subject(result->trace)->sampling_period > 0)
        pen_text(pen, ROLE_PLAIN, " (estimated)");
    if (!trace_base(result->trace) && *comparison_whole_suffix(result))
        pen_print(pen, ROLE_FAINT, " (%% of %s%s)",
                  format_amount(&result_metric(result)->unit, result_whole(result)).text,
                  comparison_whole_suffix(result));
    if (account.suppressed != 0 && !result->query.hidden_by)
        pen_print(pen, ROLE_PLAIN, ", %s suppressed",
                  comparison_format(result, result->metric, account.suppressed).text);
    if (rule_count > 0 && !result->query.hidden_by)
        pen_print(pen, ROLE_PLAIN, " (%zu)", rule_count);
    pen_skip(pen, 2);
}

static void draw_base(const struct result *result, struct pen pen)
{
    const struct recording *base = trace_base(result->trace);
    const char *name = recording_name(base);
    pen_right(&pen, ROLE_FAINT, comparison_whole_suffix(result));
    pen_right(&pen, ROLE_PLAIN,
              format_amount(&result_metric(result)->unit, result_whole(result)).text);
    pen_right(&pen, ROLE_FAINT, "  % of its ");
    pen_text(&pen, ROLE_FAINT, "change since ");
    bool fits = canvas_measure(pen.canvas, name, pen_room(&pen)) < pen_room(&pen);
    pen_text(&pen, ROLE_SOURCE, fits ? name : text_base_name(name));
}

static void draw_warnings(struct pen pen, const string_list *warnings, const char *title)
{
    pen_target(&pen, pen_room(&pen), TARGET_KEY, '!');
    if (warnings->count > 1 ||
        canvas_measure(pen.canvas, warnings->items[0], pen_room(&pen)) + (int)strlen(title) >
            pen_room(&pen))
        pen_right(&pen, ROLE_KEY, " ! more");
    pen_print(&pen, ROLE_WARNING, "%s%s", title, warnings->items[0]);
}

/* A pen that writes nothing unless the row is wanted. */
static struct pen next_row(struct canvas *canvas, struct area *area, bool is_wanted)
{
    return pen_at(canvas, area_inset(area_take_top(area, is_wanted)), 0);
}

/* The breadcrumb stands beside the account if it fits there, or else below. Returns the room left.
 */
static struct pen draw_status(const struct explorer *explorer, struct canvas *canvas,
                              struct area *area, int height)
{
    struct pen pen = next_row(canvas, area, height >= 4);
    if (counters_stand_alone(explorer->result->trace)) {
        char *range = time_range_describe(explorer->result->trace, explorer->result->range);
        pen_text(&pen, ROLE_SOURCE, range);
        free(range);
        return pen;
    }
    draw_account(explorer, &pen);

    string_list crumbs = crumbs_list(explorer->result);
    int columns = crumbs_measure(canvas, &crumbs);
    if (crumbs.count > 0)
        crumbs_draw(columns <= pen_room(&pen) ? pen_take_right(&pen, columns)
                                              : next_row(canvas, area, height >= 7),
                    &crumbs);
    string_list_free(&crumbs);
    return pen;
}

static bool has_heap_line(const struct trace *trace, int height)
{
    return trace_has(trace, HAS_LIVE_HEAP) && height >= 16;
}

static bool has_finding_line(const struct trace *trace, int height)
{
    return finding_is_offered(trace) && height >= 16;
}

static bool is_crowded(const struct explorer *explorer, int height)
{
    return has_finding_line(explorer->result->trace, height) && height < ROOMY_ROWS;
}

/* A fault bears on the figures, so it always has a row. Advice on names may share one. */
static bool has_faults(const struct explorer *explorer)
{
    string_list faults = { 0 };
    result_add_faults(explorer->result, &faults);
    bool has_any = faults.count > 0 || explorer->live.fault;
    string_list_free(&faults);
    return has_any;
}

void header_draw(const struct explorer *explorer, struct canvas *canvas, struct area *area)
{
    const struct trace *trace = explorer->result->trace;
    int height = area->height;
    draw_title(explorer, pen_at(canvas, area_take_top(area, height >= 8), 0));
    if (explorer->live.state != LIVE_OFF)
        live_line_draw(explorer, next_row(canvas, area, height >= 5));
    heap_line_draw(explorer, next_row(canvas, area, has_heap_line(trace, height)));
    if (has_finding_line(trace, height))
        finding_line_draw(explorer, next_row(canvas, area, true));
    if (trace->metrics.count > 1 && height >= 12)
        metric_tabs_draw(explorer->result, next_row(canvas, area, true));
    struct pen spare = draw_status(explorer, canvas, area, height);
    if (trace_base(trace))
        draw_base(explorer->result, next_row(canvas, area, height >= 10));

    string_list warnings = explorer_warnings(explorer);
    pen_take_right(&spare, 2);
    if (warnings.count > 0 && is_crowded(explorer, height) &&
        pen_room(&spare) >= LEAST_ADVICE_COLUMNS && !has_faults(explorer))
        draw_warnings(spare, &warnings, "");
    else if (warnings.count > 0)
        draw_warnings(next_row(canvas, area, height >= 2), &warnings, "warning: ");
    string_list_free(&warnings);
    view_tabs_draw(explorer->view, trace,
                   next_row(canvas, area, height >= 10 && !counters_stand_alone(trace)));
}

/* How many rows it takes depends on how its texts fit, so it is measured by a sketch. */
void header_update(struct explorer *explorer, const struct canvas *canvas, struct area *area)
{
    if (has_finding_line(explorer->result->trace, area->height))
        finding_line_update(explorer); /* the first to ask is served last, after every chart */
    bool has_heap = has_heap_line(explorer->result->trace, area->height);
    heap_line_update(explorer, has_heap ? area_inset(*area).width : 0);

    struct canvas sketch = { .is_ascii = canvas->is_ascii };
    canvas_reset(&sketch, canvas->width, canvas->height);
    header_draw(explorer, &sketch, area);
    canvas_free(&sketch);
}
