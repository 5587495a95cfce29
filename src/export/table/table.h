/*
 * Rows of typed cells. A sheet that describes itself so can be written as text, Markdown, JSON and
 * CSV. Rows are read one at a time and in order, so a table of millions takes no memory.
 * Programs get the columns in their order; people get the numbers first, where they line up.
 */
#pragma once

#include "../facts/facts.h"

enum column_type {
    COLUMN_TEXT,
    COLUMN_INTEGER,
    COLUMN_IDENTIFIER, /* a number that names something, so its digits are never grouped */
    COLUMN_ADDRESS,    /* written as text, in hexadecimal, since it may not fit a double */
    COLUMN_AMOUNT,     /* of the chosen metric */
    COLUMN_SHARE,      /* such an amount, shown as a percentage of the whole tree */
    COLUMN_BYTES,
    COLUMN_PART,     /* shown as a percentage of the cell's own whole */
    COLUMN_POSITION, /* on an axis */
    COLUMN_READING,  /* of a counter */
};

/* The heading of a column of names, which the table supplies since it depends on the metric. */
#define NAME_HEADING ""

struct column {
    const char *key;     /* for programs; NULL if they do not get this column */
    const char *heading; /* the same for people */
    enum column_type type;
    const struct unit *axis;       /* of a position */
    int64_t step;                  /* between the positions of one row and the next */
    const struct counter *counter; /* of a reading */
    int text_width;                /* in plain text, a text of known words is padded to this */
    const char *aside; /* in plain text, the column has no heading, and its texts follow this */
    bool is_for_diffs;
    bool is_for_dumps;
    bool is_signature; /* left out where the trace has none */
    bool is_change;    /* in a diff a difference, whose sign people get */
};

struct cell {
    const char *text; /* "" for unknown */
    int64_t number;
    int64_t whole;
    union counter_value reading;
    bool is_unknown; /* of a number */
};

struct table {
    const char *name; /* of the list in JSON */
    const struct column *columns;
    size_t column_count;
    size_t row_count;
    const char *name_heading; /* for the column whose heading is NAME_HEADING */
    struct pruning pruning;

    /* Fills a cell for each column. */
    void (*read_row)(const struct export_job *job, const void *rows, size_t row,
                     struct cell *cells);
    const void *rows;

    /* Adds members to the JSON object, before the list; optional. */
    void (*describe_in_json)(const struct result *result, struct json *json);
};

/* In the job's format, with the facts. */
void table_write(const struct export_job *job, const struct table *table);

/* What follows is for the writers of the formats. */

void table_write_text(const struct export_job *job, const struct table *table);
void table_write_markdown(const struct export_job *job, const struct table *table);
void table_write_json(const struct export_job *job, const struct table *table);
void table_write_csv(const struct export_job *job, const struct table *table);

/* Walks the rows, showing just the columns that the job's audience gets. */
struct table_cursor {
    const struct export_job *job;
    const struct table *table;
    size_t rows_read;
    struct cell *cells;

    size_t count;
    struct field {
        const char *title;
        bool is_number;
        const char *value; /* in the current row, as the audience reads it; NULL when unknown */
        size_t column;
        struct amount_text digits;
    } * fields;
};

struct table_cursor table_start(const struct export_job *job, const struct table *table);
void table_finish(struct table_cursor *cursor);

/* False after the last row, or once the export is no longer wanted. */
bool table_next(struct table_cursor *cursor);
