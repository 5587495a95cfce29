/* One stay in the explorer, as a value and as the text that stackdive-state(5) describes. */
#pragma once

#include "analysis/browsing/place.h"
#include "query/query.h"

/* The numbers are stored. */
enum visit_stage {
    VISIT_OPENED = 0, /* no key has changed anything */
    VISIT_UNDER_WAY = 1,
    VISIT_QUIT = 2,
};

/* Enough of a file to tell that another has taken its place, though it may have grown. */
struct fingerprint {
    char *path; /* without links; "-" for any pipe */
    int64_t size;
    uint64_t start; /* a checksum */
};

typedef ARRAY(struct fingerprint) fingerprint_list;

struct visit {
    enum visit_stage stage;
    bool follows;    /* its files were still growing */
    char *directory; /* where the query's relative paths start */
    fingerprint_list files;
    struct query query; /* of its rules, only the user's changes */
    struct place place;
};

/* Of the query's traces, and then of its base. */
fingerprint_list fingerprints_take(const struct query *query);
bool fingerprints_are_of_same_paths(const fingerprint_list *left, const fingerprint_list *right);
bool fingerprints_still_hold(const fingerprint_list *files);
bool fingerprints_have_pipe(const fingerprint_list *files);
void fingerprints_free(fingerprint_list *files);

/* These take an explorer's query and place, and leave out what is secret or can be read again. */
void visit_set_query(struct visit *visit, const struct query *query);
void visit_set_place(struct visit *visit, const struct place *place);

/* As if it came from a command line in that directory. The caller frees it. */
struct query visit_query(const struct visit *visit, const char *directory);
size_t visit_count_unsaved(const struct visit *visit);

enum visit_reading {
    VISIT_SOUND,
    VISIT_DAMAGED,
    VISIT_TOO_NEW,
};

/* The caller frees the text, and the visit however its reading went. */
char *visit_format(struct visit *visit);
enum visit_reading visit_parse(struct visit *visit, struct span text);
void visit_free(struct visit *visit);
