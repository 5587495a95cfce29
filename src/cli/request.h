/* What the command line and the config ask for. */
#pragma once

#include "export/check.h"
#include "export/export.h"
#include "export/print.h"
#include "record/record.h"
#include "ui/terminal_options.h"

/* Under this name, the program is the command `print`. */
#define PRINT_LINK_NAME "heaptrack_print"

/* In the order of writing. */
enum print_file {
    PRINT_HISTOGRAM_FILE,
    PRINT_FLAME_GRAPH_FILE,
    PRINT_MASSIF_FILE,
    PRINT_FILE_COUNT,
};

struct print_request {
    struct print_options options;
    const char *paths[PRINT_FILE_COUNT]; /* NULL for those not asked for */
};

/* What the config asks of the explorer that cannot simply be applied before the command line. */
struct defaults {
    char *metric;            /* for the traces that have it */
    string_list source_maps; /* tried after the command line's */
};

/* A zeroed request asks for the defaults. */
struct request {
    bool wants_help;
    bool wants_version;
    struct query query;
    const char *word; /* the operand of a command with `words`; optional */

    /* The explorer's. */
    struct terminal_options terminal;
    bool follows;
    bool resumes;
    bool has_query_options; /* on the command line */
    string_list source_maps;
    struct defaults defaults;

    /* summary's. */
    bool is_json;

    struct check_options check;

    /* export's. */
    struct export_options export;
    const char *output_path; /* NULL for standard output */

    /* export's and print's. */
    bool is_forced;

    /* record's. */
    struct record_options record;
    bool skips_explorer;
    bool is_live;

    struct print_request print;
};

#define REQUEST_FIELD(member) FIELD_OF(struct request, member)

void request_free(struct request *request);
