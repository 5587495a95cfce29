/*
 * The files of an earlier recording of the same name. They step aside to NAME.old, and come back if
 * the new one fails. The new files take the name at once, so that they can be opened as they grow.
 */
#pragma once

#include "record/record.h"

#include <sys/stat.h>

enum kept_part {
    KEPT_COUNTERS,
    KEPT_TRACE,
    KEPT_PART_COUNT,
};

struct kept_file {
    char *path;   /* with links followed; NULL if there was nothing to keep */
    char *former; /* where it is now */
    struct stat status;

    /* What was called NAME.old before waits here, until the new recording has succeeded. */
    char *older_path;
    char *older_refuge;
};

/* A zeroed one has kept nothing. */
struct keeping {
    struct kept_file files[KEPT_PART_COUNT];
    bool awaits_trace; /* the new recording is not of counters only */
};

/* Clears the way for the result's files. If that is impossible, these get other names. */
void keeping_begin(struct keeping *keeping, struct record_result *result);

/* Gives a new file the owner and mode of the one that it follows, if any. */
void keeping_hand_on(const struct keeping *keeping, enum kept_part part, int descriptor);

/*
 * If the new files were not written, or no trace came to replace a trace, the earlier files return
 * and the result's move to other names.
 */
void keeping_end(struct keeping *keeping, bool is_written, struct record_result *result);
