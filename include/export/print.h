/* What heaptrack_print writes, in its own layouts, for the scripts that read them. */
#pragma once

#include "analysis/engine/result.h"

/* In the order of the report's sections. */
enum print_cost {
    PRINT_ALLOCATIONS,
    PRINT_PEAK,
    PRINT_LEAKED,
    PRINT_TEMPORARY,
    PRINT_COST_COUNT,
};

/* These are also the names of the metrics. */
extern const char *const print_cost_names[PRINT_COST_COUNT];

struct print_options {
    bool has_section[PRINT_COST_COUNT];
    bool merges;            /* backtraces that allocate in one place make one entry */
    size_t entry_limit;     /* in a section */
    size_t backtrace_limit; /* in a merged entry */
    const char *filter;     /* a part of a function's name; "" passes every backtrace */
    bool lists_suppressions;
    enum print_cost flame_cost;
    double massif_threshold; /* in percent of a snapshot */
    size_t massif_interval;  /* between detailed snapshots; 0 for none */
};

/* False for a trace that lacks one of the costs. The writers need this to have passed. */
bool print_check(const struct result *result, struct error *error);

/* Only the massif writer can fail. */
typedef bool print_writer(const struct result *result, const struct print_options *options,
                          FILE *out, struct error *error);

print_writer print_report;
print_writer print_histogram;
print_writer print_flame_graph;
print_writer print_massif;
