/* The Timeline view: a chart above the tree's rows, with a cursor that sets the query's range. */
#pragma once

#include "../shared_parts.h"
#include "analysis/time/timeline.h"
#include "viewport.h"

/* Everything that a replayed chart depends on. */
struct chart_subject {
    struct origin origin;
    metric_id metric;
    bool is_of_selection;
    bool is_inverted;
    bool has_full_names;
    node_id node;
    struct time_range range;
    size_t bucket_count;
};

/* The last chart that was replayed. It shows until the next one is ready, so it owns its texts. */
struct chart_data {
    struct chart_subject subject;
    struct timeline timeline;
    struct unit unit;
    bool is_level;
    bool is_timed; /* if not, the chart is empty and the title says why */
    char *title;
    string_list names; /* by band */
};

struct counter_tracks {
    size_t first;
    size_t shown; /* how many there was room for */
    int rows_each;
    bool are_enlarged;
};

struct chart_layout {
    struct area caption;
    struct area plot;
    struct area row_track;
    struct area counters;
    struct area ruler;
    struct area legend;
};

struct timeline_state {
    struct viewport viewport;
    struct time_range followed; /* the query's range when the viewport last agreed with it */
    bool has_moved;             /* the query has yet to catch up with the cursor */
    bool is_moving;             /* the last step in the history was a move, which the next joins */
    bool is_detached;           /* the cursor has moved while the metric took no range */
    bool shows_selection;
    struct counter_tracks counters;
    struct chart_data data;
    struct chart_layout layout;
};

/* The mouse, in columns that count the margin. A click shows the run up to there. */
void timeline_point(struct explorer *explorer, int x);
void timeline_drag(struct explorer *explorer, int from_x, int to_x);

/* chart_data.c */
struct chart_subject chart_subject_of(const struct explorer *explorer,
                                      const struct timeline_state *state);
bool chart_data_is_of(const struct chart_data *data, struct chart_subject subject);

/* Changes nothing when cancelled. */
void chart_data_replay(struct chart_data *data, struct explorer *explorer,
                       struct chart_subject subject);
void chart_data_free(struct chart_data *data);

/* chart_pane.c. Fitting takes the rows that it uses off the area's top. */
void chart_pane_fit(const struct result *result, struct timeline_state *state, int screen_height,
                    struct area *area);
void chart_pane_draw(const struct result *result, const struct timeline_state *state,
                     const struct chart_axis *axis, struct canvas *canvas);

/* counter_tracks.c: in so many rows under the chart, or with a heading and a ruler in the view. */
void counter_tracks_fit(const struct result *result, struct counter_tracks *tracks, int rows);
void counter_tracks_draw(const struct result *result, const struct timeline_state *state,
                         struct canvas *canvas, struct area *area);
void counter_tracks_fill(const struct result *result, const struct timeline_state *state,
                         const struct chart_axis *axis, struct canvas *canvas, struct area area);

/* timeline_keys.c */
extern const struct keymap timeline_keys;

/* counter_keys.c */
bool counters_fill_view(const struct result *result, const struct counter_tracks *tracks);
bool counters_on_action(struct explorer *explorer, struct counter_tracks *tracks,
                        enum action action);

/* When the uppermost counter is first at its highest. */
instant counters_find_peak(const struct result *result, const struct counter_tracks *tracks);
