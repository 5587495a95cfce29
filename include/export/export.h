/* Writing what a query selects, for people and for programs. The bytes depend on no locale. */
#pragma once

#include "analysis/engine/result.h"

enum export_view {
    VIEW_TREE,
    VIEW_FUNCTIONS,
    VIEW_GRAPH,
    VIEW_TIMELINE,
    VIEW_SUSPECTS,
    VIEW_SIZES,
    VIEW_THREADS,
    VIEW_OBJECTS,
};

enum export_format {
    FORMAT_TEXT,
    FORMAT_MARKDOWN,
    FORMAT_JSON,
    FORMAT_CSV,
    FORMAT_FOLDED,
    FORMAT_SVG,
    FORMAT_DOT,
    FORMAT_PPROF,
    FORMAT_MASSIF,
    FORMAT_LSAN, /* the leak rules rather than the tree */
};

/* Zeroed options ask for the tree as text. */
struct export_options {
    enum export_view view;
    enum export_format format;
    uint32_t depth;       /* how many levels; 0 for all */
    bool has_min_percent; /* otherwise the format decides: 0.5 for people, 0 for programs */
    double min_percent;
};

/* The values of --view and --format. The caller frees the lists. */
string_list export_view_names(void);
string_list export_format_names(void);

/* The error lists the choices. */
bool export_view_named(const char *name, enum export_view *view, struct error *error);
bool export_format_named(const char *name, enum export_format *format, struct error *error);

/* Sets the format that a file name's extension stands for. False if it stands for none. */
bool export_format_of_path(const char *path, enum export_format *format);

/* The view that a format writes when none is named. */
enum export_view export_view_of_format(enum export_format format);

/* One for each format that shows the view, starting with text's. The caller frees the list. */
string_list export_extensions(enum export_view view);

/* False for options that do not go together, such as a view that has no such format. */
bool export_check(const struct export_options *options, struct error *error);

/* False for a binary format and a terminal. */
bool export_check_stream(const struct export_options *options, FILE *out, struct error *error);

/*
 * Fails before writing anything, as the checks do, or when cancelled. It stops early once the
 * stream has failed, which is for the stream's owner to report.
 */
bool export_write(const struct result *result, const struct export_options *options, FILE *out,
                  struct progress *progress, struct error *error);
