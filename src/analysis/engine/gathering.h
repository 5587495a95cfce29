/* Takes the snapshots among a query's files into one series, each as soon as it is read. */
#pragma once

#include "model/series/dump_series.h"
#include "readings.h"

struct gathering {
    struct reading *readings;
    size_t count;
    enum series_choice choice;
    uint32_t *positions;        /* by reading: the order of those that tell none */
    struct dump_series *series; /* NULL until two files are known to be of one process */
    size_t leader;              /* the reading that will stand for the series */
};

struct gathering gathering_start(struct reading *readings, size_t count, enum series_choice choice);

/* Call it for each reading in turn. A failure is left in a reading. */
void gathering_take(struct gathering *gathering, size_t index);

/* Leaves one reading in the place of the series' files. Returns how many there are then. */
size_t gathering_finish(struct gathering *gathering);

/* Warns if snapshots are added that may well be of one process. */
void gathering_warn_of_sum(struct trace *joined, enum series_choice choice);
