/* Writes the trees of one file's snapshots, each in a time that depends on its own stacks alone. */
#pragma once

#include "../writers.h"

struct inversion;

struct inversion *inversion_new(const struct export_job *job);
void inversion_free(struct inversion *inversion);

/* The tree of those listed slots whose levels, which are by slot, are above zero. */
void inversion_write(struct inversion *inversion, const id_list *slots, const int64_t *levels,
                     int64_t total);
