/* Turns the bytes of a descriptor into plain ones, undoing gzip or zstd. */
#pragma once

#include "io/input.h"

struct decoder;

/* Takes over the descriptor. Waiting for a pipe ends when `abandoned` is set or on cancellation. */
struct decoder *decoder_new(int descriptor, struct progress *progress,
                            const atomic_bool *abandoned);
void decoder_free(struct decoder *decoder);

/* Fills the buffer unless the input ends first, and returns the number of bytes. */
size_t decoder_read(struct decoder *decoder, char *buffer, size_t capacity);

/* How many of the descriptor's bytes have been decoded. */
uint64_t decoder_position(const struct decoder *decoder);

enum input_end decoder_ending(const struct decoder *decoder, struct error *problem);
