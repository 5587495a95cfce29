/* One tool's way of writing a report. Each is shown the lines of a log, and takes its own. */
#pragma once

#include "findings.h"
#include "frames.h"

struct leak_log {
    struct input *input;
    struct builder *builder;
    struct findings findings;
    struct stacker stacker;
    bool has_snapshots;  /* of memleak's, which are no findings */
    uint64_t abort_line; /* where the first sanitized process died before its check; or 0 */
};

/* Lines come trimmed and without colours. Anything may precede what the tool wrote. */
struct dialect {
    /* Unless it is busy, it is shown only lines with one of these. The list ends with NULL. */
    const char *const *marks;

    /* Whether the line shows that the text is such a report. */
    bool (*is_proof)(struct span line);

    size_t state_size; /* it starts as zeros */

    /* True if it is busy: it needs the next line, whatever that has. */
    bool (*read_line)(void *state, struct leak_log *log, struct span line);

    /* Also frees what the state holds. */
    void (*finish)(void *state, struct leak_log *log);
};

extern const struct dialect sanitizer_dialect;
extern const struct dialect memcheck_dialect;
extern const struct dialect memcheck_xml_dialect;
extern const struct dialect memleak_dialect;
