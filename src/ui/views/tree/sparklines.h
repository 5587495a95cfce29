/* The live bytes of each row over the query's range, replayed while the user is idle. */
#pragma once

#include "../../widgets/canvas.h"
#include "analysis/browsing/outline.h"

struct explorer;

enum {
    SPARKLINE_LEVELS = 24
};

struct sparkline {
    stamp stamp;
    int64_t levels[SPARKLINE_LEVELS];
};

/* Kept by path, so that an old line shows until the one for a changed query is ready. */
struct sparklines {
    struct id_map of_path;
    ARRAY(struct sparkline) lines;
    id_list wanted; /* rows of the last update, in its order */
};

void sparklines_free(struct sparklines *sparklines);

/* Asks for idle work if any row on screen lacks its line. */
void sparklines_request(struct explorer *explorer);

void sparklines_draw(struct pen *pen, const struct sparklines *sparklines,
                     const struct outline_row *row, int columns);

/* Keeps the highest level of each column. `columns` divides SPARKLINE_LEVELS. */
void pen_levels(struct pen *pen, enum role role, const int64_t *levels, size_t count, int columns);
