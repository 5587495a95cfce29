/*
 * Everything that decides what a screen or an export shows. A query is a plain value that prints as
 * command-line options and parses back; undo and the "reproduce" line rest on that.
 */
#pragma once

#include "query/shaping.h"
#include "query/track_filter.h"
#include "rules/rule_list.h"

enum counter_mode {
    COUNTERS_AS_RECORDED,
    COUNTERS_AS_DIFFERENCES,
    COUNTERS_AS_RATES,
};

/* A zeroed query asks for the defaults. */
struct query {
    string_list files;
    string_list counter_files; /* besides one that lies beside its trace */
    char *base;                /* the file that is subtracted; NULL unless this is a diff */
    char *metric;              /* NULL for the trace's default */
    char *subtree;             /* a call path as path.h writes it; NULL for the whole tree */
    char *time; /* FROM..TO as typed, since only the trace knows its axis; NULL for the whole run */
    bool is_inverted;
    bool has_full_names;
    bool has_full_command; /* with its secrets; read only when the files are loaded */
    enum counter_mode counter_mode;
    struct track_filter tracks;
    struct shaping shaping;
    struct rule_list rules;
    char *hidden_by; /* a rule; the tree then holds just what that rule hides */
};

struct query query_copy(const struct query *query);
void query_free(struct query *query);

/* Whether the path leads to one of the query's traces or rule files, which no export may replace.
 */
bool query_reads_file(const struct query *query, const char *path);

struct query_option {
    const char *name;
    const char *argument; /* its placeholder in the help; NULL for a switch */
    const char *help;
    bool (*parse)(struct query *query, const char *argument, struct error *error);
};

/* Ends with an option without a name. */
extern const struct query_option query_options[];

/* Writes the options and then the files as shell words, each after a space. */
void query_write_arguments(const struct query *query, FILE *out);
