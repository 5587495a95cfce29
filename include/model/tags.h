/* Looking up the tags of tracks, which users know as pprof's labels. */
#pragma once

#include "base/error.h"
#include "model/trace.h"

/* NO_STRING, with an error that lists the keys, if no track has it. */
string_id tags_require_key(const struct trace *trace, struct span key, struct error *error);

/* The first few values of a key or, for NO_STRING, the keys: "eu, us". The caller frees it. */
char *tags_list(const struct trace *trace, string_id key);

/* The first tag of a track, or of a later one; the end of the table if there is none. */
size_t tags_first_of(const struct trace *trace, track_id track);
