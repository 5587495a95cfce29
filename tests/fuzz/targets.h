/* Every parser, behind one signature. */
#pragma once

#include "bundle.h"
#include "readers/reader.h"

/* A target writes this once it has parsed its input. */
#define ACCEPTED "accepted\n"

struct target {
    const char *name; /* also of its folders of seeds and findings */

    /* The bundle must have been written. The round is as in exercise.h. */
    void (*run)(const struct bundle *bundle, uint32_t round, FILE *out);

    /* If set, the fuzzer spends no time on input that this reader does not recognise. */
    const struct reader *reader;
    bool needs_decoding; /* so it cannot be fed from memory */
    bool notices_cuts;   /* the format marks its end */
};

/* Ends with a target without a name. */
extern const struct target targets[];
