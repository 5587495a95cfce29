/*
 * Where the user is, besides the query. A place is a list of facts that name things and hold no ids
 * of a source. Its text has a line for each, with %XX for a byte that would disturb:
 *
 *     explorer.view Functions
 *     explorer.depth 1
 *     explorer.step 0;main;/bin/shop;
 *     Functions.order 1
 *
 * Whoever has a part of the place names its facts once, in a walk that serves all three errands.
 */
#pragma once

#include "analysis/tree/labels.h"

struct place {
    string_list facts;
};

char *place_format(const struct place *place);
bool place_parse(struct place *place, const char *text, struct error *error);
void place_free(struct place *place);

enum errand {
    ERRAND_TAKE,    /* from the variables into the place */
    ERRAND_RESTORE, /* back; a variable whose fact is missing stays as it is */
    ERRAND_CARRY,   /* to a newer source: both at once, without the text in between */
};

struct place_walk {
    enum errand errand;
    const struct labels *from; /* what the variables' labels belong to before the walk, */
    struct labels *to;         /* and after it */
    struct place *place;
    const char *topic; /* the first half of each key */
    size_t next;       /* facts with the same key are restored in their order */
};

/* These return the variable's new value. */
int64_t place_number(struct place_walk *walk, const char *key, int64_t value, int64_t least,
                     int64_t most);
size_t place_index(struct place_walk *walk, const char *key, size_t value);
bool place_flag(struct place_walk *walk, const char *key, bool value);
uint64_t place_bits(struct place_walk *walk, const char *key, uint64_t value);

/* Of a list whose items follow as facts. */
size_t place_length(struct place_walk *walk, const char *key, size_t value);

/* NO_ID for a label that the source lacks. */
label_id place_label(struct place_walk *walk, const char *key, label_id value);

/* NULL and "" both come back as NULL. */
void place_text(struct place_walk *walk, const char *key, char **text);
