/* Sites grouped by the line of the user's own code that allocated. */
#pragma once

#include "analysis/series.h"

struct owners {
    struct site_groups groups;
    ARRAY(const struct frame *) frames; /* by group; NULL for the sites without a stack */
    instant *durations;                 /* by group: of the longest file that has a site in it */
};

/* Of the query's subtree, without what any rule hides. */
struct owners owners_find(const struct analysis *analysis);
void owners_free(struct owners *owners);
