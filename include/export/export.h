/* Writing what a query selects, for people and for programs. The bytes depend on no locale. */
#pragma once

#include "analysis/engine/result.h"

struct export_job;
struct table;

/* One that fails has written nothing. */
typedef bool export_writer(const struct export_job *job, struct error *error);

/* What is written, in whichever format. Users choose it with --view. */
struct sheet {
    const char *name;
    export_writer *write; /* makes a table, and hands it to the format */
    enum ability needs;   /* none for a sheet that every trace has */
    const char *lack;     /* the refusal of a trace without that */
    bool has_levels;
    bool is_one_sided;  /* in a diff, the rows describe just the newer trace */
    bool has_no_metric; /* the chosen one changes nothing, so people are not told its amounts */
    bool is_of_item;    /* it is about one thing, and chosen with --NAME ITEM instead */
};

extern const struct sheet tree_sheet;
extern const struct sheet functions_sheet;
extern const struct sheet graph_sheet;
extern const struct sheet timeline_sheet;
extern const struct sheet suspects_sheet;
extern const struct sheet suspect_sheet;
extern const struct sheet sizes_sheet;
extern const struct sheet threads_sheet;
extern const struct sheet objects_sheet;
extern const struct sheet object_sheet;
extern const struct sheet modules_sheet;

/* People get rounded amounts and shortened names; programs get exact numbers and full names. */
enum audience {
    FOR_PEOPLE,
    FOR_PROGRAMS,
};

/* A format draws its own sheet in its own way, or holds any sheet as a table, or does both. */
struct export_format {
    const char *name;
    const char *extensions[2];
    enum audience audience;
    const struct sheet *own_sheet; /* also what it writes when none is named */
    export_writer *write_own;
    void (*write_table)(const struct export_job *job, const struct table *table);
    bool is_binary;
    bool has_whole_stacks; /* so nothing can be pruned */
    bool is_of_rules;      /* it writes the leak rules, whatever is selected */
};

struct export_options {
    const struct sheet *sheet;          /* NULL for the format's own */
    const struct export_format *format; /* NULL for text */
    uint32_t depth;                     /* how many levels; 0 for all */
    bool has_min_percent; /* otherwise the format decides: 0.5 for people, 0 for programs */
    double min_percent;
    char item[40];                  /* a suspect's rank, or an object's name */
    const string_list *source_maps; /* each OLD=NEW; may be NULL */
};

/* The values of --view and --format. The caller frees the lists. */
string_list export_sheet_names(void);
string_list export_format_names(void);

/* NULL, with an error that lists the choices. */
const struct sheet *export_sheet_named(const char *name, struct error *error);
const struct export_format *export_format_named(const char *name, struct error *error);

/* The format that a file name's extension stands for, or NULL. */
const struct export_format *export_format_of_path(const char *path);

/* One for each format that shows the sheet, starting with text's. The caller frees the list. */
string_list export_extensions(const struct sheet *sheet);

/* False for options that do not go together, such as a sheet that has no such format. */
bool export_check(const struct export_options *asked, struct error *error);

/* False for a binary format and a terminal. */
bool export_check_stream(const struct export_options *asked, FILE *out, struct error *error);

/*
 * Fails before writing anything, as the checks do, or when cancelled. It stops early once the
 * stream has failed, which is for the stream's owner to report.
 */
bool export_write(const struct result *result, const struct export_options *asked, FILE *out,
                  struct progress *progress, struct error *error);

/* How many active leak rules the format "lsan" leaves out. */
size_t export_count_lost_on_lsan(const struct rule_list *list);
