/* What the Threads view's keys and its pane share. */
#pragma once

#include "../shared_parts.h"
#include "analysis/tracks/lanes.h"
#include "analysis/tracks/tracks.h"

/* The lanes last replayed. They show until the wanted ones are ready. */
struct lane_chart {
    struct lanes lanes;
    stamp stamp;
    uint32_t depth;
    id_list tracks;
    size_t width;
};

void lane_chart_free(struct lane_chart *chart);

bool lane_chart_answers(const struct lane_chart *chart, const struct result *result,
                        struct lanes_request request);

/* Changes nothing when cancelled. */
void lane_chart_replay(struct lane_chart *chart, const struct result *result,
                       struct lanes_request request, struct progress *progress);

/* Nothing for a track that has not been replayed. */
void lane_chart_draw_track(const struct lane_chart *chart, struct pen pen, track_id track);
void lane_chart_draw_legend(const struct lane_chart *chart, const struct explorer *explorer,
                            struct canvas *canvas, struct area area);

struct threads_state {
    struct spread spread;
    stamp stamp; /* of the spread, with the node */
    node_id node;
    int name_columns; /* of the longest name */
    bool is_by_cost;

    size_t first; /* on screen */
    size_t page;
    int pages_to_turn; /* keys may come before an update has told the page's size */
    uint32_t depth;    /* 0 while it follows the selection */
    bool shows_bars;

    struct area caption;
    struct area titles;
    struct area rows;
    struct area legend;

    bool has_lanes;
    struct lane_chart chart;
    id_list visible_tracks;
    struct lanes_request wanted;
};

/* Takes the pane off the area's bottom and turns its pages. Returns the width of a lane. */
int threads_pane_fit(struct threads_state *state, struct area *area);
void threads_pane_draw(const struct explorer *explorer, const struct threads_state *state,
                       struct canvas *canvas);
