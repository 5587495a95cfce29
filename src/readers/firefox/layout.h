/* Where the two layouts keep what struct profile holds. */
#pragma once

#include "parser.h"

/* Parses a whole profile into a new process of parser->profile. It takes no target. */
value_parser parse_process;

/*
 * Fills the fields that are columns, be they arrays by name or Gecko's `data` with its `schema`.
 * Those of a table that is cut off are left empty.
 */
void parse_table(struct parser *parser, const struct field *fields, void *target);

value_parser parse_rows; /* struct rows */

/* Picks the allocations out of Gecko's markers; the target is a struct thread. */
value_parser parse_markers;
