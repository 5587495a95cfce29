#pragma once

#include "analysis/gate/gate.h"
#include "export/check.h"

struct judged_limit {
    struct limit limit;
    struct judgement judgement;
    char *doubt; /* the gap in words, or NULL */
};

typedef ARRAY(struct judged_limit) judged_limits;

/* Of a text that has passed check_limit_syntax. */
bool limit_parse(const struct trace *trace, const char *text, struct limit *limit,
                 struct error *error);

const char *limit_name(const struct trace *trace, struct limit limit);

/* That of the figure which it limits. */
const struct unit *limit_unit(const struct trace *trace, struct limit limit);

/* The cause and the next step; NULL for GAP_NONE. The caller frees them. */
char *gap_describe(const struct result *result, struct limit limit, struct gap gap);

void check_write_text(const struct result *result, const judged_limits *limits, FILE *out);
void check_write_json(const struct result *result, const judged_limits *limits, bool is_within,
                      FILE *out);
