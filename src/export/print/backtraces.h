/*
 * The stacks that heaptrack_print lists, each named by a site. In a diff, one site stands for all
 * that have the same functions, so that moved lines make no false pairs.
 */
#pragma once

#include "export/print.h"

struct costs {
    int64_t of[PRINT_COST_COUNT];
};

struct backtraces {
    const struct result *result;
    bool is_diff;
    id_list sites; /* those that pass the filter and have any cost; the caller frees them */
    struct site_column columns[PRINT_COST_COUNT];
    const struct weights *changes[PRINT_COST_COUNT]; /* only in a diff */
};

struct backtraces backtraces_find(const struct result *result, const char *filter);

int64_t backtrace_cost(const struct backtraces *backtraces, site_id site, enum print_cost cost);
struct costs backtrace_costs(const struct backtraces *backtraces, site_id site);

/* Replaces the list's content by a site's locations, from the innermost out to main's. */
void backtrace_unwind(const struct site_table *sites, site_id site, id_list *locations);

/* The backtraces whose innermost locations have the same frames, inlined ones included. */
struct backtrace_group {
    struct costs costs;
    id_list sites;
};

typedef ARRAY(struct backtrace_group) backtrace_groups;

backtrace_groups backtraces_merge(const struct backtraces *backtraces);
void backtrace_groups_free(backtrace_groups *groups);

/* The name in full or shortened, as the query says, or else the address. The caller frees it. */
char *backtrace_frame_name(const struct result *result, const struct location *location,
                           const struct frame *frame);

metric_id print_metric(const struct trace *trace, enum print_cost cost);
