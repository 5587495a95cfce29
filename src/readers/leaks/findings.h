/* What leak checkers found, whichever way they wrote it. A later check may replace an earlier. */
#pragma once

#include "frames.h"
#include "model/leak_kinds.h"

struct amount {
    int64_t bytes;
    int64_t blocks;
};

/* One heading and its stack. */
struct leak {
    enum leak_kind kind;
    struct amount amount;
    int64_t held_bytes; /* of the indirect leaks that hang from it */
    struct leak_origin origin;
};

enum checker {
    CHECKER_SANITIZER,
    CHECKER_MEMCHECK,
    CHECKER_COUNT,
};

typedef uint32_t check_id;

/* One look at one process. */
struct leak_check {
    enum checker checker;
    int64_t process;
    string_id command;
    uint64_t line; /* where it starts */
    ARRAY(struct leak) leaks;

    bool hides_possible; /* an option kept such records out */
    bool has_summary;
    struct amount totals[LEAK_KIND_COUNT]; /* memcheck's summary */
    struct amount lost;                    /* LeakSanitizer's, of both its kinds */

    bool has_run;     /* else the process was only seen to start */
    bool is_cut;      /* its end is missing */
    bool is_replaced; /* by a later check of the process */
};

struct findings {
    struct builder *builder;
    ARRAY(struct leak_check) checks;
    struct damage damage;
};

/* The check stays where it is until the next one is added. */
check_id findings_add_check(struct findings *findings, struct leak_check check);

/* Whether any check came to a result, be it that nothing leaked. */
bool findings_have_result(const struct findings *findings);

/* Adds the metrics, a track for each check that counts, the costs and the warnings. */
void findings_charge(const struct findings *findings);
void findings_free(struct findings *findings);

/* A number that may have commas between its thousands. False if there is none, or it is absurd. */
bool take_amount(struct span *text, int64_t *amount);
