/* The writers that export.c chooses from. One that fails has written nothing. */
#pragma once

#include "analysis/reports/listing.h"
#include "job.h"

typedef bool export_writer(const struct export_job *job, struct error *error);

export_writer tree_text_write;
export_writer tree_markdown_write;
export_writer tree_table_write;
export_writer folded_write;
export_writer svg_write;
export_writer pprof_write;
export_writer massif_write;
export_writer lsan_write;
export_writer functions_table_write;
export_writer graph_table_write;
export_writer dot_write;
export_writer timeline_table_write;
export_writer suspects_table_write;
export_writer sizes_table_write;
export_writer threads_table_write;
export_writer objects_table_write;

/* The warnings for a format that can be read back as a trace. The caller frees them. */
string_list export_stored_warnings(const struct result *result);

/* With a tree in every `interval`th snapshot, the peak and the last; in none for 0. */
bool massif_write_snapshots(const struct export_job *job, size_t interval, struct error *error);

/* The rows that the writers of the tree share. The listing must be freed even after a failure. */
static inline bool export_list_tree(const struct export_job *job, struct listing *listing,
                                    struct error *error)
{
    struct listing_limits limits = { job->options->depth, job->min_percent };
    return listing_make(listing, job->result, limits, job->progress, error);
}
