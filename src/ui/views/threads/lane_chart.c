/* Tracks over time, as lanes. Each function has a letter as well as a colour. */
#include "threads_parts.h"

#include <string.h>

static const struct mark {
    const char *letter;
    enum role role;
} marks[] = {
    { "a", ROLE_BOX_1 },
    { "b", ROLE_BOX_2 },
    { "c", ROLE_BOX_3 },
    { "d", ROLE_BOX_4 },
    { "e", ROLE_BOX_5 },
    { "f", ROLE_BOX_6 },
    [LANE_OTHER] = { "+", ROLE_BOX_NEUTRAL },
    [LANE_IDLE] = { " ", ROLE_PLAIN },
};

void lane_chart_free(struct lane_chart *chart)
{
    lanes_free(&chart->lanes);
    ARRAY_FREE(chart->tracks);
}

bool lane_chart_answers(const struct lane_chart *chart, const struct result *result,
                        struct lanes_request request)
{
    return chart->stamp == result->stamp && chart->depth == request.depth &&
           chart->width == request.bucket_count && chart->tracks.count == request.track_count &&
           memcmp(chart->tracks.items, request.tracks, request.track_count * sizeof(track_id)) == 0;
}

void lane_chart_replay(struct lane_chart *chart, const struct result *result,
                       struct lanes_request request, struct progress *progress)
{
    struct lane_chart fresh = { .stamp = result->stamp,
                                .depth = request.depth,
                                .width = request.bucket_count };
    if (!lanes_make(result, request, &fresh.lanes, progress))
        return;
    for (size_t i = 0; i < request.track_count; i++)
        ARRAY_PUSH(fresh.tracks, request.tracks[i]);
    lane_chart_free(chart);
    *chart = fresh;
}

void lane_chart_draw_track(const struct lane_chart *chart, struct pen pen, track_id track)
{
    for (size_t lane = 0; lane < chart->tracks.count; lane++) {
        for (size_t x = 0; chart->tracks.items[lane] == track && x < chart->width; x++) {
            struct mark mark = marks[chart->lanes.tiles[lane * chart->width + x]];
            pen_write(&pen, mark.role, mark.letter);
        }
    }
}

void lane_chart_draw_legend(const struct lane_chart *chart, const struct explorer *explorer,
                            struct canvas *canvas, struct area area)
{
    static const char others[] = " others";
    const struct lanes *lanes = &chart->lanes;
    if (area.height == 0)
        return;

    int per_row = (LEGEND_LIMIT + area.height - 1) / area.height;
    int width = (area.width - (int)sizeof others) / per_row;
    for (int i = 0; i < (int)lanes->legend_count && width > 0; i++) {
        struct pen row = pen_at(canvas, area, i / per_row);
        pen_skip(&row, i % per_row * width);
        struct pen pen = pen_take_left(&row, width - 1);
        pen_write(&pen, marks[i].role, marks[i].letter);
        pen_skip(&pen, 1);
        if (lanes->legend[i] != NO_ID)
            pen_function(&pen, explorer, ROLE_PLAIN, lanes->legend[i], "");
    }
    if (lanes->has_others) {
        struct pen pen = pen_at(canvas, area, area.height - 1);
        pen_right(&pen, ROLE_PLAIN, others);
        pen_right(&pen, marks[LANE_OTHER].role, marks[LANE_OTHER].letter);
    }
}
