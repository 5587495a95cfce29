/* The writers that export.c chooses from. */
#pragma once

#include "job.h"

export_writer tree_text_write;
export_writer tree_markdown_write;
export_writer folded_write;
export_writer svg_write;
export_writer pprof_write;
export_writer massif_write;
export_writer lsan_write;
export_writer dot_write;

enum stored_metrics {
    CHOSEN_METRIC,
    EVERY_METRIC,
};

/* The warnings for a format that can be read back as a trace. The caller frees them. */
string_list export_stored_warnings(const struct result *result, enum stored_metrics metrics);

/* With a tree in every `interval`th snapshot, the peak and the last; in none for 0. */
bool massif_write_snapshots(const struct export_job *job, size_t interval, struct error *error);

/* Lists the tree within the job's limits, and hands the rows to `write`. */
bool export_list_tree(const struct export_job *job,
                      void (*write)(const struct export_job *job, const struct listing *listing),
                      struct error *error);
