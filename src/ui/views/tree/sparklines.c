/* The live bytes of each row over the query's range, replayed while the user is idle. */
#include "../shared_parts.h"

#include "../../explorer.h"
#include "analysis/time/series.h"

enum {
    SAMPLES_PER_LEVEL = 8,
    CACHE_LIMIT = 4096,
};

void sparklines_free(struct sparklines *sparklines)
{
    id_map_free(&sparklines->of_path);
    ARRAY_FREE(sparklines->lines);
    ARRAY_FREE(sparklines->wanted);
    *sparklines = (struct sparklines){ 0 };
}

static struct sparkline *find_line(const struct sparklines *sparklines,
                                   const struct outline_row *row)
{
    uint32_t index = id_map_get(&sparklines->of_path, row->path_hash);
    return index == NO_ID ? NULL : &sparklines->lines.items[index];
}

static void replay_rows(struct explorer *explorer)
{
    struct tree_rows *state = component_state(explorer, &tree_view.component);
    struct sparklines *sparklines = &state->sparklines;
    size_t count = sparklines->wanted.count;
    node_id *nodes = NEW_ARRAY(node_id, count);
    for (size_t i = 0; i < count; i++)
        nodes[i] = outline_get(&explorer->outline, sparklines->wanted.items[i])->node;

    size_t samples = (size_t)SPARKLINE_LEVELS * SAMPLES_PER_LEVEL;
    int64_t *levels = NEW_ARRAY(int64_t, count * samples);
    bool is_complete =
        series_of_nodes(explorer->result, nodes, count, samples, levels, explorer->progress);
    for (size_t i = 0; is_complete && i < count; i++) {
        struct sparkline line = { .stamp = explorer->result->stamp };
        for (size_t sample = 0; sample < samples; sample++) {
            int64_t *level = &line.levels[sample / SAMPLES_PER_LEVEL];
            *level = MAX(*level, levels[i * samples + sample]);
        }
        uint64_t path = outline_get(&explorer->outline, sparklines->wanted.items[i])->path_hash;
        uint32_t index = id_map_row(&sparklines->of_path, path);
        ARRAY_EXTEND(sparklines->lines, (size_t)index + 1, line);
        sparklines->lines.items[index] = line;
    }
    free(levels);
    free(nodes);
}

static void want_line(const struct explorer *explorer, struct sparklines *sparklines, row_id row)
{
    if (row == NO_ID)
        return;
    const struct sparkline *line = find_line(sparklines, outline_get(&explorer->outline, row));
    if (!line || line->stamp != explorer->result->stamp)
        ARRAY_PUSH(sparklines->wanted, row);
}

void sparklines_request(struct explorer *explorer)
{
    struct tree_rows *state = component_state(explorer, &tree_view.component);
    const id_list *rows = &state->shown;
    struct sparklines *sparklines = &state->sparklines;
    if (sparklines->lines.count > CACHE_LIMIT + rows->count)
        sparklines_free(sparklines);

    sparklines->wanted.count = 0;
    ARRAY_EACH (row, *rows)
        want_line(explorer, sparklines, *row);
    if (rows->count > 0) /* so that the next row scrolls in complete, and is sent once */
        want_line(explorer, sparklines, outline_next(&explorer->outline, ARRAY_LAST(*rows)));
    if (sparklines->wanted.count > 0)
        explorer_request_chart(explorer, replay_rows);
}

void sparklines_draw(struct pen *pen, const struct sparklines *sparklines,
                     const struct outline_row *row, int columns)
{
    const struct sparkline *line = find_line(sparklines, row);
    if (line)
        pen_levels(pen, ROLE_SOURCE, line->levels, SPARKLINE_LEVELS, columns);
    else
        pen_skip(pen, columns);
}

void pen_levels(struct pen *pen, enum role role, const int64_t *levels, size_t count, int columns)
{
    int64_t highest[SPARKLINE_LEVELS] = { 0 };
    for (size_t i = 0; i < count; i++) {
        int64_t *column = &highest[i * (size_t)columns / count];
        *column = MAX(*column, levels[i]);
    }
    pen_sparkline(pen, role, highest, (size_t)columns);
}
