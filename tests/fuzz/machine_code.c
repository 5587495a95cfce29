#include "machine_code.h"

#include "symbols/code/bias.h"
#include "symbols/code/unwind.h"
#include "targets.h"

#include <string.h>

enum {
    SEGMENT_ADDRESS = 0x1000,
    MOST_FRAMES = 32,
};

static bool read_code(void *source, uint64_t offset, void *into, size_t size)
{
    memcpy(into, (const char *)source + offset, size);
    return true;
}

/* Each frame calls the one before it. */
static size_t parse_frames(struct span line, struct recorded_frame *frames)
{
    char *text = span_copy(line);
    size_t count = 0;
    for (char *next = text; *next && count < MOST_FRAMES; count++) {
        frames[count].address = strtoull(next, &next, 16);
        frames[count].callee = count > 0 ? frames[count - 1].address : 0;
        frames[count].is_root = !*next;
    }
    free(text);
    return count;
}

void run_machine_code(const struct bundle *bundle, uint32_t round, FILE *out)
{
    (void)round;
    struct span line;
    struct span rest;
    if (!span_split(bundle->files[0].content, '\n', &line, &rest))
        return;

    struct recorded_frame frames[MOST_FRAMES];
    struct bias_evidence evidence = { .frames = frames, .frame_count = parse_frames(line, frames) };

    /* A block of its own, so that the sanitizer sees a read on either side. */
    char *code = memory_copy(rest.start, rest.length, 1);
    struct code_image image = {
        .read = read_code,
        .source = code,
        .segments = { { SEGMENT_ADDRESS, rest.length, 0, true } },
        .segment_count = 1,
        .unwind_index = SEGMENT_ADDRESS,
    };
    for (image.machine = MACHINE_OTHER; image.machine <= MACHINE_AARCH64; image.machine++) {
        if (bias_search(&image, &evidence).outcome == BIAS_FOUND)
            fputs(ACCEPTED, out);
        fprintf(out, "%d\n", bias_verify(&image, &evidence, 0).outcome);
    }
    for (size_t i = 0; i < evidence.frame_count; i++) {
        struct code_range range;
        if (unwind_range_at(&image, frames[i].address, &range))
            fprintf(out, "%jx\n", (uintmax_t)range.start);
    }
    free(code);
}
