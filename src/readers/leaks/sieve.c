/*
 * Four bytes are hashed at every seventh place. Wherever a mark of ten bytes lies, one of those
 * places is among its first seven, so the four bytes there are a piece of it. Only then are
 * the seven possible starts tried, by their first eight bytes.
 */
#include "sieve.h"

#include "base/memory.h"

#include <assert.h>
#include <string.h>

enum {
    PIECE_LENGTH = sizeof(uint32_t),
    HEAD_LENGTH = sizeof(uint64_t),
    STRIDE = SHORTEST_MARK - PIECE_LENGTH + 1,
    KEPT_OF_LONG_LINE = 8 * 1024,
};

static inline size_t bit_of(const char *bytes, size_t length)
{
    uint64_t word = 0;
    memcpy(&word, bytes, length);
    return (size_t)(word * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SIEVE_BITS));
}

static void set_bit(struct sieve *sieve, size_t bit)
{
    sieve->bits[bit / 8] |= (uint8_t)(1 << bit % 8);
}

static inline bool has_bit(const struct sieve *sieve, size_t bit)
{
    return sieve->bits[bit / 8] >> bit % 8 & 1;
}

void sieve_add(struct sieve *sieve, const char *const *marks)
{
    for (; *marks; marks++) {
        assert(strlen(*marks) >= SHORTEST_MARK);
        set_bit(sieve, bit_of(*marks, HEAD_LENGTH));
        for (size_t i = 0; i < STRIDE; i++)
            set_bit(sieve, bit_of(*marks + i, PIECE_LENGTH));
    }
}

const char *sieve_find(const struct sieve *sieve, struct span text)
{
    for (size_t place = 0; place + PIECE_LENGTH <= text.length; place += STRIDE) {
        if (!has_bit(sieve, bit_of(text.start + place, PIECE_LENGTH)))
            continue;
        for (size_t i = place - MIN(place, STRIDE - 1); i <= place; i++)
            if (i + HEAD_LENGTH <= text.length &&
                has_bit(sieve, bit_of(text.start + i, HEAD_LENGTH)))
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
