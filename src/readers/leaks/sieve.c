/*
 * Four bytes are hashed at every seventh place. Wherever a mark of ten bytes lies, one of those
 * places is among its first seven, so the four bytes there are a piece of it.
 */
#include "sieve.h"

#include <assert.h>
#include <string.h>

enum {
    PIECE_LENGTH = sizeof(uint32_t),
    STRIDE = SHORTEST_MARK - PIECE_LENGTH + 1,
    KEPT_OF_LONG_LINE = 8 * 1024,
};

static inline uint32_t hash_piece(const char *bytes)
{
    uint32_t piece;
    memcpy(&piece, bytes, sizeof piece);
    return (uint32_t)(piece * UINT64_C(0x9e3779b1)) >> (32 - SIEVE_BITS);
}

void sieve_add(struct sieve *sieve, const char *const *marks)
{
    for (; *marks; marks++) {
        assert(strlen(*marks) >= SHORTEST_MARK);
        for (size_t i = 0; i < STRIDE; i++) {
            uint32_t hash = hash_piece(*marks + i);
            sieve->pieces[hash / 8] |= (uint8_t)(1 << hash % 8);
        }
    }
}

const char *sieve_find(const struct sieve *sieve, struct span text)
{
    for (size_t i = 0; i + PIECE_LENGTH <= text.length; i += STRIDE) {
        uint32_t hash = hash_piece(text.start + i);
        if (sieve->pieces[hash / 8] >> hash % 8 & 1)
            return text.start + i;
    }
    return NULL;
}

static void skip_lines_before(struct input *input, const char *place)
{
    for (const char *feed; (feed = memchr(input->cursor, '\n', (size_t)(place - input->cursor)));) {
        input->cursor = feed + 1;
        input->line++;
    }
}

void sieve_skip_lines(const struct sieve *sieve, struct input *input)
{
    for (;;) {
        const char *found = sieve_find(sieve, span_between(input->cursor, input->end));
        skip_lines_before(input, found ? found : input->end);
        if (found && memchr(found, '\n', (size_t)(input->end - found)))
            return;

        /* A progress bar can make a line of any length. What counts is at a line's end. */
        skip_lines_before(input, input->end);
        if (input->end - input->cursor > KEPT_OF_LONG_LINE)
            input->cursor = input->end - KEPT_OF_LONG_LINE;
        if (!input_refill(input))
            return;
    }
}
