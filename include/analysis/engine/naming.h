/* Names that arrive after reading make a new source, with the same sites and costs. */
#pragma once

#include "analysis/engine/source.h"
#include "model/naming/namer.h"

/*
 * Whether the query asks for names and the trace, as it was read, lacks some. `by_default` answers
 * for a query that does not say: true in the explorer. A format without names always asks.
 */
bool source_wants_names(const struct source *source, const struct query *query, bool by_default);

/*
 * A new source, named from the query's places; NULL if cancelled. One that is named already is
 * named afresh from what was read. A query completed by the new source says --symbolize.
 */
struct source *source_name(struct source *source, const struct query *query, struct namer *namer,
                           struct progress *progress, struct error *error);

/* Takes over what a namer has made, on whichever thread, of the trace of a source as it was read.
 */
struct source *source_of_names(struct source *unnamed, struct trace *trace);

/* For whoever needs a namer that remembers nothing. */
struct namer_maker {
    struct namer *(*make)(void);
    void (*free)(struct namer *namer);
};
