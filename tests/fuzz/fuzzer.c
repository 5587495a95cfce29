/* What libFuzzer calls. FUZZ_TARGET names the target; the working directory is for its files. */
#include "feeding.h"
#include "targets.h"

#include <ctype.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(const int *count, char ***words);
int LLVMFuzzerTestOneInput(const char *bytes, size_t length);
size_t LLVMFuzzerCustomMutator(char *bytes, size_t length, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(char *bytes, size_t length, size_t capacity);

static const struct target *target;
static FILE *nowhere;

int LLVMFuzzerInitialize(const int *count, char ***words)
{
    (void)count;
    (void)words;
    for (target = targets; !text_equals(target->name, getenv("FUZZ_TARGET")); target++)
        if (!target->name)
            errx(2, "FUZZ_TARGET names no target");
    feeding = target->needs_decoding ? FEED_AS_USUAL : FEED_FROM_MEMORY;
    nowhere = memory_require(fopen("/dev/null", "w"));
    return 0;
}

/* The round depends on the input alone, so that a finding can be repeated. */
static uint32_t round_of(struct span input)
{
    uint32_t round = 0;
    for (size_t i = 0; i < input.length; i++)
        round = (round + (unsigned char)input.start[i]) * 0x9e3779b1;
    return round >> 1;
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t length)
{
    struct span input = { bytes, length };
    struct bundle bundle = bundle_split(input);
    if (target->reader && !target->reader->recognise(bundle.files[0].content))
        return 0;

    bundle_write(&bundle);
    target->run(&bundle, round_of(input), nowhere);
    bundle_remove(&bundle);
    return 0;
}

/* Changing bytes seldom turns a written number into one at the edge of a type, so this does. */
size_t LLVMFuzzerCustomMutator(char *bytes, size_t length, size_t capacity, unsigned seed)
{
    static const char *const edges[] = {
        "0",
        "1",
        "2",
        "-1",
        "0.001",
        "1e18",
        "1e308",
        "-1e308",
        "1e-320",
        "nan",
        "null",
        "2147483647",
        "2147483648",
        "4294967295",
        "4294967296",
        "4611686018427",
        "9223372036",
        "461168601842738790",
        "4611686018427387903",
        "4611686018427387904",
        "-4611686018427387903",
        "9223372036854775807",
        "-9223372036854775808",
        "18446744073709551615",
        "3fffffff",
        "ffffffff",
        "3fffffffffffffff",
        "7fffffffffffffff",
        "ffffffffffffffff",
    };
    if (length == 0 || rand_r(&seed) % 4 != 0)
        return LLVMFuzzerMutate(bytes, length, capacity);

    size_t start = (size_t)rand_r(&seed) % length;
    while (start < length && !isdigit((unsigned char)bytes[start]))
        start++;
    size_t end = start;
    while (end < length && isxdigit((unsigned char)bytes[end]))
        end++;
    while (start > 0 && isdigit((unsigned char)bytes[start - 1]))
        start--;

    struct span edge = span_of(edges[(size_t)rand_r(&seed) % COUNT_OF(edges)]);
    size_t new_length = length - (end - start) + edge.length;
    if (start == end || new_length > capacity)
        return LLVMFuzzerMutate(bytes, length, capacity);
    memmove(bytes + start + edge.length, bytes + end, length - end);
    memcpy(bytes + start, edge.start, edge.length);
    return new_length;
}
