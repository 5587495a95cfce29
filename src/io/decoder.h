/* Turns the bytes of a descriptor into plain ones, undoing gzip or zstd. */
#pragma once

#include "io/input.h"

struct decoder;

/* Takes over the descriptor. Waiting for a pipe ends when `abandoned` is set or on cancellation. */
struct decoder *decoder_new(int descriptor, struct progress *progress,
                            const atomic_bool *abandoned);
void decoder_free(struct decoder *decoder);

/*
 * Before the first read. From then on a read gives up waiting after a moment, and a regular file's
 * end is waited at while `follows` is set. Both must outlive the decoder.
 */
void decoder_watch(struct decoder *decoder, const char *path, const atomic_bool *follows);

/* These two may come from another thread. See input.h. */
void decoder_stop_following(struct decoder *decoder);
void decoder_expect_end(struct decoder *decoder);

/* Fills the buffer unless the input ends first or is slow, and returns the number of bytes. */
size_t decoder_read(struct decoder *decoder, char *buffer, size_t capacity);

/* How many of the descriptor's bytes have been decoded. */
uint64_t decoder_position(const struct decoder *decoder);

enum input_end decoder_ending(const struct decoder *decoder, struct error *problem);
bool decoder_has_ended(const struct decoder *decoder);
bool decoder_is_replaced(const struct decoder *decoder);
