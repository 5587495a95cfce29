#include "timeline_view.h"

#include "analysis/time/counters.h"

bool counters_fill_view(const struct result *result, const struct counter_tracks *tracks)
{
    return counters_stand_alone(result->trace) ||
           (tracks->are_enlarged && trace_has(result->trace, HAS_COUNTERS));
}

static void toggle_mode(struct explorer *explorer, enum counter_mode mode)
{
    struct query query = query_copy(explorer_query(explorer));
    query.counter_mode = query.counter_mode == mode ? COUNTERS_AS_RECORDED : mode;
    explorer_change(explorer, &query);
}

/* Fitting keeps the last page full. */
static bool scroll_tracks(struct counter_tracks *tracks, size_t count, enum action action)
{
    struct list starts = { .selected = tracks->first, .page = tracks->shown };
    bool has_moved = list_move(&starts, action, count + 1 - CLAMP(tracks->shown, 1, count));
    tracks->first = starts.selected;
    return has_moved;
}

bool counters_on_action(struct explorer *explorer, struct counter_tracks *tracks,
                        enum action action)
{
    size_t count = explorer_result(explorer)->trace->counters.count;
    bool is_scroll = action == ACTION_COUNTERS_UP || action == ACTION_COUNTERS_DOWN;
    if (!is_scroll && action != ACTION_COUNTERS && action != ACTION_COUNTER_DELTA &&
        action != ACTION_COUNTER_RATE)
        return counters_fill_view(explorer_result(explorer), tracks) &&
               scroll_tracks(tracks, count, action);

    if (count == 0)
        explorer_tell(explorer, ROLE_PLAIN,
                      "This trace has no counters; 'stackdive record' polls them");
    else if (is_scroll)
        scroll_tracks(tracks, count, action == ACTION_COUNTERS_UP ? ACTION_UP : ACTION_DOWN);
    else if (action == ACTION_COUNTERS)
        tracks->are_enlarged = !tracks->are_enlarged;
    else
        toggle_mode(explorer,
                    action == ACTION_COUNTER_RATE ? COUNTERS_AS_RATES : COUNTERS_AS_DIFFERENCES);
    return true;
}

instant counters_find_peak(const struct result *result, const struct counter_tracks *tracks)
{
    const struct counter *counter = counters_get(result, tracks->first);
    struct counter_summary summary;
    if (counter_summarize(counter, WHOLE_RUN, &summary))
        ARRAY_EACH (run, counter->runs)
            if (run->value.as_unsigned == summary.highest.as_unsigned)
                return run->start;
    return 0;
}
