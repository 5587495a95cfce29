/*
 * The older kind of database. experiment.xml has the names, the tree and values summed over all
 * threads; optional files beside it have each thread's own values and its trace.
 */
#pragma once

#include "database.h"
#include "xml.h"

/* One thread's file, which stands alone or is a part of a merged one. */
struct thread_file {
    char *name;
    uint64_t start;
    uint64_t end; /* may lie past the end of the file */
    track_id track;
};

typedef ARRAY(struct thread_file) thread_files;

/* A Metric element: what the M elements that name it hold. */
struct xml_metric {
    quantity_id quantity; /* NO_ID if they are to be skipped */
    track_id track;       /* NO_ID for a sum over threads */
    bool is_inclusive;
};

/* The MetricDB elements that share their files. */
struct metric_group {
    string_id pattern;
    struct id_map quantity_of_column;
    thread_files files;
};

struct experiment {
    struct database *database;
    const char *folder; /* NULL if the XML is read alone */

    ARRAY(struct xml_metric) metrics;
    struct id_map metric_of_id;
    ARRAY(struct metric_group) groups;
    track_id sum_track; /* NO_ID until it is needed */

    struct id_map track_of_thread; /* to the first track with a rank and thread number */
    id_list next_namesake;         /* by track: a forked process repeats the numbers */
    bool has_gpu_code;

    thread_files traces;
    uint64_t nanoseconds_per_tick;
    struct id_map context_of_node;
    struct id_map context_of_trace_id;
};

bool experiment_read(struct database *database, struct input *input, const char *folder,
                     struct error *error);

/* experiment_metrics.c */

void experiment_declare_metric(struct experiment *experiment, struct xml_element element);
bool experiment_declare_column(struct experiment *experiment, struct xml_element element,
                               struct error *error);

/* Once the thread files are known, keeps the most detailed source of each metric. */
void experiment_choose_metrics(struct experiment *experiment);
bool experiment_add_value(struct experiment *experiment, struct xml_element element,
                          context_id context, bool is_statement, struct error *error);

/* experiment_threads.c */

/* The track of a thread, or of a later one with the same numbers if `taken` lists the first. */
track_id experiment_track(struct experiment *experiment, uint32_t rank, uint32_t thread,
                          struct id_map *taken);
bool experiment_find_thread_files(struct experiment *experiment, struct error *error);
void thread_files_free(thread_files *files);

/* experiment_files.c */

bool experiment_read_thread_files(struct experiment *experiment, struct error *error);
