/*
 * Everything that decides what a screen or an export shows. A query is a plain value that prints as
 * command-line options and parses back; undo and the "reproduce" line rest on that.
 */
#pragma once

#include "model/naming/namer.h"
#include "query/option.h"
#include "query/shaping.h"
#include "query/track_filter.h"
#include "rules/rule_list.h"

enum counter_mode {
    COUNTERS_AS_RECORDED,
    COUNTERS_AS_DIFFERENCES,
    COUNTERS_AS_RATES,
};

enum symbolizing {
    SYMBOLIZING_UNSET, /* see source_wants_names */
    SYMBOLIZING_ON,
    SYMBOLIZING_OFF,
};

enum series_choice {
    SERIES_UNSET, /* files form a series where they are known to be of one process */
    SERIES_ON,
    SERIES_OFF,
};

/* A zeroed query asks for the defaults. */
struct query {
    string_list files;
    enum series_choice series; /* read only when the files are loaded */
    string_list counter_files; /* besides one that lies beside its trace */
    char *base;                /* the file that is subtracted; NULL unless this is a diff */
    char *metric;              /* NULL for the trace's default */
    char *subtree;             /* a call path as path.h writes it; NULL for the whole tree */
    char *time; /* FROM..TO as typed, since only the trace knows its axis; NULL for the whole run */
    bool is_inverted;
    bool has_full_names;
    bool has_full_command;        /* with its secrets; read only when the files are loaded */
    enum symbolizing symbolizing; /* this and the places are read only when a source is named */
    struct symbol_places symbols;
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

extern const struct known_option query_options[];

#define QUERY_PART(member)                                                                         \
    ((struct part){ offsetof(struct query, member), sizeof((struct query *)0)->member })

/* Asks for the heap as it stood at a time, given the name of the metric of what is live. */
void query_look_at(struct query *query, const char *time, const char *live_metric);

/* Those of its fields and then its transforms. They borrow its text; the caller frees the array. */
setting_list query_settings(const struct query *query);

/* Writes the options and then the files as shell words, each after a space. */
void query_write_arguments(const struct query *query, FILE *out);

/*
 * Unlike the arguments, this text loses nothing: two queries are equal if their texts are. Parsing
 * reads no file, and leaves a zeroed query on failure. The caller frees the text, or the query.
 */
char *query_to_text(const struct query *query);
bool query_from_text(const char *text, struct query *query, struct error *error);

/* Appends a few words for each thing that the query does to stacks, in order. */
void query_describe_steps(const struct query *query, bool has_folded_runtime, string_list *steps);

/* What could have left nothing to count, as the user would name it. The caller frees the list. */
string_list query_selectors(const struct query *query);
