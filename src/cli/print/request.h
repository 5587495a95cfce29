/* The command `print`, whose command line is heaptrack_print's. */
#pragma once

#include "export/print.h"

/* Under this name, the program is that command. */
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
