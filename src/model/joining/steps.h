/* The steps of trace_combine, in their order. */
#pragma once

#include "model/joining/combine.h"

/* Takes back the warning of each master whose workers are all among the parts on its side. */
void workers_match(const struct signed_trace *parts, size_t count);

/*
 * Whether one more trace can join others. May give a metric on either side more decimals, so that
 * `2` and `2.25` can be joined. The error names the two files that disagree.
 */
bool make_comparable(struct trace *joined, struct trace *part, struct error *error);

/* The functions that one recording brought into a joined trace. */
struct function_range {
    function_id first;
    function_id end;
};

/* Sets `counterpart` on those of `own` whose module has another path in `reference`. */
void modules_match(struct trace *trace, struct function_range own, struct function_range reference);

/* Warns of a diff whose base and subject, with these functions, are plainly not one program. */
void likeness_check(struct trace *trace, struct function_range base, struct function_range subject);

/* Gives each file without process numbers the next one, and its tracks the file's name. */
void merge_name_tracks(struct trace *joined);

/* Replaces counters of one name, unit and type by their sum. Each keeps its last value. */
void merge_sum_counters(struct trace *joined);
