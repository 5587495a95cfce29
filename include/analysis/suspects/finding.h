/* The one thing to say first about a heap: what keeps growing, or else what made the peak. */
#pragma once

#include "analysis/suspects/suspects.h"

enum finding_kind {
    FINDING_NONE, /* the words say why */
    FINDING_GROWTH,
    FINDING_PEAK,
};

/*
 * A sentence in parts, which outlives its result. Where there is no finding, only the lead is set.
 *
 *     name          place    claim                     detail     aside
 *     open_session (app.c:7) keeps growing: 9.0 MB/min since 14 s; 2 more grow
 */
struct finding {
    enum finding_kind kind;
    char *lead; /* before the name */
    char *name;
    char *place;
    char *claim;
    char *detail;
    char *aside;
};

/* Not a diff, whose peak is a difference, nor a trace that has no heap over time. */
bool finding_is_offered(const struct trace *trace);

/* Given the result's ranking. */
struct finding finding_of(const struct result *result, const struct suspects *suspects);
void finding_free(struct finding *finding);

/* The heaviest call of the line that holds most of the peak, in the query's direction; or NO_ID. */
node_id finding_peak_node(const struct result *result);
