/*
 * The folder of visits. Each explorer writes a file of its own, so none needs a lock, and none
 * writes over what an earlier one left. A name starts with a key that stands for the traces.
 */
#pragma once

#include "visit.h"

#include <time.h>

struct stored_visit {
    char *path;
    struct timespec modified;
    enum visit_reading reading;
    struct visit visit;
};

typedef ARRAY(struct stored_visit) stored_visit_list;

/* NULL if nothing is to be kept. The caller frees it, and the next one's path. */
char *visit_store_find(void);
char *visit_store_new_path(const char *folder, const fingerprint_list *files);

/* The visits to these files, newest first. Given NULL, those up to the first sound one of any. */
stored_visit_list visit_store_list(const char *folder, const fingerprint_list *files);
void stored_visits_free(stored_visit_list *visits);

bool visit_store_write(const char *folder, const char *path, const char *text, struct error *error);
void visit_store_set_aside(const struct stored_visit *stored);

/* Unless its explorer has written it again since. */
void visit_store_remove(const struct stored_visit *stored);
void visit_store_prune(const char *folder);
