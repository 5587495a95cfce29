#include "header.h"

#include "../explorer_services.h"
#include "../widgets/glyphs.h"
#include "analysis/time/series.h"
#include "analysis/tracks/tracks.h"

enum {
    HEAP_CAPTION_COLUMNS = 28
};

static const char title[] = "heap ";

/* It is replayed as idle work, and the old one shows meanwhile. */
struct heap_line {
    ARRAY(int64_t) values;
    struct origin origin;
    size_t wanted_count;
};

static void free_state(void *state)
{
    ARRAY_FREE(((struct heap_line *)state)->values);
}

static const struct component component = { "heap", sizeof(struct heap_line),
                                            .free_state = free_state };

static void replay_heap(struct explorer *explorer)
{
    struct heap_line *heap = component_state(explorer, &component);
    const struct trace *trace = explorer_result(explorer)->trace;
    struct heap_line fresh = { .origin = result_origin(explorer_result(explorer), FROM_SERIES),
                               .wanted_count = heap->wanted_count };
    ARRAY_EXTEND(fresh.values, heap->wanted_count, 0);
    if (series_of_whole(explorer_result(explorer), series_heap_metric(trace),
                        (struct time_range){ 0, trace_duration(trace) }, fresh.values.count,
                        fresh.values.items, explorer_progress(explorer))) {
        ARRAY_FREE(heap->values);
        *heap = fresh;
    } else {
        ARRAY_FREE(fresh.values);
    }
}

static int caption_columns(int columns)
{
    return columns > 2 * HEAP_CAPTION_COLUMNS ? HEAP_CAPTION_COLUMNS : 0;
}

void heap_line_update(struct explorer *explorer, int columns)
{
    struct heap_line *heap = component_state(explorer, &component);
    heap->wanted_count = (size_t)MAX(columns - caption_columns(columns) - (int)sizeof title + 1, 0);
    if (heap->wanted_count == 0 || trace_is_early(explorer_result(explorer)->trace))
        return;

    /* It never rests in a live view, where its maximum stands beside the newest peak. */
    if (heap->values.count != heap->wanted_count ||
        !result_has_origin(explorer_result(explorer), &heap->origin))
        explorer_request_idle_work(explorer, replay_heap);
}

void heap_line_draw(const struct explorer *explorer, struct pen pen)
{
    const struct heap_line *heap = component_updated(explorer, &component);
    struct pen caption = pen_take_right(&pen, caption_columns(pen_room(&pen)));
    pen_text(&pen, ROLE_FAINT, title);
    pen_sparkline(&pen, ROLE_BAR, heap->values.items, heap->values.count);

    int64_t highest = 0;
    ARRAY_EACH (value, heap->values)
        highest = MAX(highest, *value);
    int64_t rss = tracks_peak_rss(explorer_result(explorer));
    if (rss > 0) {
        pen_right(&caption, ROLE_PLAIN, format_bytes(rss).text);
        pen_right(&caption, ROLE_FAINT, "  RSS ");
    }
    if (heap->values.count > 0) {
        pen_right(&caption, ROLE_PLAIN, format_bytes(highest).text);
        pen_right(&caption, ROLE_FAINT, "max ");
    }
}
