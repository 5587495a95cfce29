/*
 * Which number to read from which file, in the syntax of Score-P's fileparser plugin:
 *
 *     [NAME:][TYPE@]PATH+[OPTION;OPTION...]
 */
#pragma once

#include "base/error.h"
#include "model/counters/counter.h"

enum field_encoding {
    FIELD_TEXT, /* as C writes numbers: 0x is hex, and a leading 0 octal */
    FIELD_HEX,
    FIELD_BINARY,
};

struct counter_definition {
    char *text; /* as given, for messages */
    char *name;
    char *path; /* may hold {pid}; {cgroup} alone is the file of that preset */
    enum counter_type type;
    enum field_encoding encoding;

    size_t width; /* of a binary field */
    uint64_t offset;

    char *key; /* chooses the line, if it is not NULL */
    uint64_t line;
    uint64_t column;
    bool has_column;
    char separator;

    int64_t bytes_per_unit; /* 0 for a plain number */
    bool is_difference;     /* from the initial value */
    bool is_points;         /* rather than a line */
};

typedef ARRAY(struct counter_definition) counter_definitions;

/* Appends definitions and presets with commas between them. */
bool definitions_parse(counter_definitions *definitions, const char *list, struct error *error);
void definitions_free(counter_definitions *definitions);

/* The caller frees the list. */
string_list counter_preset_names(void);
