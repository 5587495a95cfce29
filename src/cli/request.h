/* What the command line and the config ask for. */
#pragma once

#include "export/check.h"
#include "export/export.h"
#include "print/request.h"
#include "record/record.h"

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
    bool is_ascii;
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

    struct print_request print;
};

#define REQUEST_FIELD(member) FIELD_OF(struct request, member)

void request_free(struct request *request);
