/* Tracks over time, as lanes. Each function has a letter as well as a colour. */
#pragma once

#include "../shared_parts.h"
#include "analysis/tracks/lanes.h"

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
