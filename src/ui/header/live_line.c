#include "header.h"

#include "../explorer.h"
#include "analysis/time/time_range.h"

static void draw_state(const struct live *live, const struct trace *trace, struct pen *pen)
{
    if (live->state == LIVE_ENDED)
        pen_text(pen, ROLE_STRONG, "ENDED");
    else if (live->is_paused)
        pen_text(pen, ROLE_WARNING, "PAUSED");
    else if (live->state == LIVE_SILENT)
        pen_text(pen, ROLE_WARNING, "SILENT");
    else
        pen_text(pen, ROLE_KEY, "LIVE");

    if (trace_duration(trace) > 0)
        pen_print(pen, ROLE_PLAIN, " at %s",
                  format_with_unit(time_axis(trace), trace_duration(trace)).text);
}

static void draw_remark(const struct live *live, const struct result *result, struct pen *pen)
{
    if (live->state == LIVE_ENDED)
        return;
    if (live->awaited.reason)
        pen_print(pen, ROLE_PLAIN, ", waiting: %s", live->awaited.reason);
    else if (live->state == LIVE_SILENT && !live->is_paused)
        pen_text(pen, ROLE_PLAIN,
                 live->program ? ": is the program stopped?"
                               : ": no new data; plain heaptrack writes minutes late");
    else if (result_metric(result)->kind == METRIC_LEAK && !result->query.time)
        pen_print(pen, ROLE_FAINT, ", %s = live now", result_metric(result)->name);
}

static void draw_reading(const struct live *live, const struct trace *trace, struct pen *pen)
{
    double share = (double)live->reading->done / (double)MAX(live->reading->total, 1);
    pen_right_print(pen, ROLE_PLAIN, "  reading %2d%%", (int)MIN(100 * share, 99));
    pen_print(pen, ROLE_WARNING, "PARTIAL: the first %d%% only",
              (int)CLAMP(100 * trace_share_read(trace), 1, 99));
    if (live->awaited.reason)
        pen_text(pen, ROLE_WARNING, ", not yet narrowed as you asked");
}

void live_line_draw(const struct explorer *explorer, struct pen pen)
{
    const struct live *live = &explorer->live;
    if (live->state == LIVE_READING) {
        draw_reading(live, explorer->result->trace, &pen);
        return;
    }

    draw_state(live, explorer->result->trace, &pen);
    draw_remark(live, explorer->result, &pen);
    if (!live->program || !live->program->output_path)
        return;

    pen_skip(&pen, 2);
    const char *path = live->program->output_path;
    char *whole = string_format("output: %s", path);
    if (canvas_measure(pen.canvas, whole, pen_room(&pen) + 1) <= pen_room(&pen))
        pen_right(&pen, ROLE_FAINT, whole);
    else
        pen_print(&pen, ROLE_FAINT, "output: %s", text_base_name(path));
    free(whole);
}
