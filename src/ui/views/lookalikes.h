/* Names on one screen that would read the same once they are shortened and cut to fit. */
#pragma once

#include "../widgets/canvas.h"
#include "analysis/engine/result.h"

struct neighbour {
    label_id label;
    struct span bare; /* of its name as the query has it */
};

typedef ARRAY(struct neighbour) neighbour_list;

void neighbours_add(neighbour_list *neighbours, const struct result *result, label_id label);

/*
 * A form of the label's name that shows, within the pen's room, where it differs from each
 * neighbour that it would be taken for; NULL if there is none such. The caller frees it.
 *
 *     img::resize<unsigned char, 3>(Image&)      img::resize<uns…3…
 *     img::resize<unsigned char, 4>(Image&)      img::resize<uns…4…
 */
char *name_apart(const struct pen *pen, const struct result *result, label_id label,
                 const neighbour_list *neighbours);
