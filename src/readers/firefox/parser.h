/*
 * Fills structs from JSON by tables of fields. References to the slabs of a container are followed
 * here, so the tables need not know of them. Faults are those of the JSON reader: it stops.
 */
#pragma once

#include "container.h"
#include "io/json_reader.h"
#include "profile.h"

#include <stddef.h>

struct parser {
    struct json_reader *json; /* of the slab or string being read, while inside one */
    struct profile *profile;
    const struct container *container; /* NULL for plain JSON */
    uint64_t slab_bytes_read;
    int depth;         /* of documents within documents */
    size_t part_count; /* processes, threads and counters */
};

/* Consumes one value. */
typedef void value_parser(struct parser *parser, void *target);
typedef void member_parser(struct parser *parser, struct span key, void *target);

/* Has one of the four ways to read its value. Lists of these end in a zeroed one. */
struct field {
    const char *key;
    size_t offset; /* of its target within the object's; 0 passes on the object's own */
    value_parser *parse;
    value_parser *each;          /* for the items of an array */
    const struct field *members; /* of an object */
    const struct field *columns; /* of a table */
};

/* NULL if the list lacks the key. */
const struct field *field_find(const struct field *fields, struct span key);

/* Skips the value if the list lacks the key. */
void parse_field(struct parser *parser, const struct field *fields, struct span key, void *target);

void parse_members(struct parser *parser, member_parser *parse, void *target);
void parse_object(struct parser *parser, const struct field *fields, void *target);
void parse_array(struct parser *parser, value_parser *parse_item, void *target);

/* Parses a value that may hold its like, or a string with the JSON of one, to a bounded depth. */
void parse_nested(struct parser *parser, value_parser *parse, void *target);

/* Consumes the next value unless it is of this kind, and tells whether it did. */
bool skip_unless(struct parser *parser, enum json_kind wanted);

/* Consumes any value, and gives null unless it is a number. */
cell parse_cell(struct parser *parser);

/* These leave the target alone if the value is of another kind. */
value_parser parse_flag;    /* bool */
value_parser parse_real;    /* double */
value_parser parse_address; /* uint64_t */
value_parser parse_text;    /* text_id; a number counts as its spelling */

value_parser parse_column; /* struct column */
value_parser parse_texts;  /* id_list */

/* layout.c: parses a whole profile into a new process of parser->profile. It takes no target. */
value_parser parse_process;

/*
 * tables.c: fills the fields that are columns, be they arrays by name or Gecko's `data` with its
 * `schema`. Those of a table that is cut off are left empty.
 */
void parse_table(struct parser *parser, const struct field *fields, void *target);

value_parser parse_rows; /* struct rows */

/* markers.c: picks the allocations out of Gecko's markers; the target is a struct thread. */
value_parser parse_markers;
