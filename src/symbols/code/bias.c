#include "symbols/code/bias.h"

#include "base/array.h"
#include "calls.h"
#include "symbols/code/unwind.h"

#include <math.h>

enum {
    SMALLEST_PAGE = 4096,
    FEWEST_CALLS = 5,
    MOST_LOADS = 1000,
    PLENTY_OF_CALLS = 20, /* enough for as many candidates as there are pages */
    ODDS_AGAINST_CHANCE = 10000,
};

/* Fewer than one position in this many looks like the end of a call. */
static const double call_rarity[] = { [MACHINE_X86_64] = 40, [MACHINE_AARCH64] = 16 };

struct search {
    const struct code_image *image;
    const struct bias_evidence *evidence;
    uint64_t candidates; /* biases that put the addresses in the code */
    uint64_t survivors;  /* those of them under which every frame fits */
    uint64_t bias;       /* the last survivor */
};

/* makecontext gives a new stack the start of a function as its return address. */
static bool precedes_function(const struct code_image *image, uint64_t address)
{
    struct code_range range;
    return unwind_range_at(image, address + 1, &range) && range.start == address + 1;
}

static bool was_interrupted(const struct search *search, const struct recorded_frame *frame,
                            uint64_t bias)
{
    return frame->callee != 0 && (frame->callee == search->evidence->signal_return ||
                                  code_precedes_signal_return(search->image, frame->callee - bias));
}

static bool frame_fits(const struct search *search, const struct recorded_frame *frame,
                       uint64_t bias)
{
    uint64_t address = frame->address - bias;
    return code_ends_call(search->image, address) ||
           code_precedes_signal_return(search->image, address) ||
           was_interrupted(search, frame, bias) ||
           (frame->is_root && precedes_function(search->image, address));
}

/* No share of misses is allowed: a small edit moves only a few of the calls. */
static void try_bias(struct search *search, uint64_t bias)
{
    search->candidates++;
    for (size_t i = 0; i < search->evidence->frame_count; i++)
        if (!frame_fits(search, &search->evidence->frames[i], bias))
            return;
    search->survivors++;
    search->bias = bias;
}

static uint64_t page_size_of(const struct bias_evidence *evidence)
{
    uint64_t page = evidence->page_size;
    return page < SMALLEST_PAGE || (page & (page - 1)) != 0 ? SMALLEST_PAGE : page;
}

/* Slides the lowest address through the code, a page at a time. */
static void try_every_page(struct search *search)
{
    const struct bias_evidence *evidence = search->evidence;
    uint64_t lowest = UINT64_MAX;
    uint64_t highest = 0;
    for (size_t i = 0; i < evidence->frame_count; i++) {
        lowest = MIN(lowest, evidence->frames[i].address);
        highest = MAX(highest, evidence->frames[i].address);
    }

    uint64_t page = page_size_of(evidence);
    for (size_t i = 0; i < search->image->segment_count; i++) {
        const struct code_segment *segment = &search->image->segments[i];
        uint64_t offset = (lowest - segment->address) % page;
        for (; segment->is_executable && offset < segment->size; offset += page) {
            uint64_t bias = lowest - (segment->address + offset);
            if (search->survivors < 2 && code_image_code_at(search->image, highest - bias))
                try_bias(search, bias);
        }
    }
}

static int compare_addresses(const void *left, const void *right)
{
    return COMPARE(((const struct recorded_frame *)left)->address,
                   ((const struct recorded_frame *)right)->address);
}

/* How many of the sorted frames one load of the image holds, all at calls. 0 if no load does. */
static size_t count_first_load(const struct search *search, const struct recorded_frame *frames,
                               size_t count)
{
    const struct code_image *image = search->image;
    uint64_t end = 0;
    for (size_t i = 0; i < image->segment_count; i++)
        end = MAX(end, image->segments[i].address + image->segments[i].size);

    size_t most = 0;
    uint64_t page = page_size_of(search->evidence);
    for (size_t i = 0; i < image->segment_count; i++) {
        const struct code_segment *segment = &image->segments[i];
        uint64_t offset = (frames->address - segment->address) % page;
        for (; segment->is_executable && offset < segment->size; offset += page) {
            uint64_t bias = frames->address - (segment->address + offset);
            size_t held = 0;
            while (held < count && frame_fits(search, &frames[held], bias))
                held++;
            if (held == count || frames[held].address - bias >= end)
                most = MAX(most, held);
        }
    }
    return most;
}

/* A library that was closed and opened again has addresses of several loads under one path. */
static bool fits_several_loads(const struct search *search)
{
    ARRAY(struct recorded_frame) sorted = { 0 };
    for (size_t i = 0; i < search->evidence->frame_count; i++)
        ARRAY_PUSH(sorted, search->evidence->frames[i]);
    ARRAY_SORT(sorted, compare_addresses);

    size_t rest = sorted.count;
    for (size_t held = 1, loads = 0; rest > 0 && held > 0 && loads < MOST_LOADS; loads++) {
        held = count_first_load(search, sorted.items + sorted.count - rest, rest);
        rest -= held;
    }
    ARRAY_FREE(sorted);
    return rest == 0;
}

/* Frames that fit by an exception are no evidence. */
static size_t count_distinct_calls(const struct search *search)
{
    uint64_t seen[PLENTY_OF_CALLS];
    size_t count = 0;
    for (size_t i = 0; i < search->evidence->frame_count && count < COUNT_OF(seen); i++) {
        const struct recorded_frame *frame = &search->evidence->frames[i];
        size_t earlier = 0;
        while (earlier < count && seen[earlier] != frame->address)
            earlier++;
        if (earlier == count && !was_interrupted(search, frame, search->bias) &&
            code_ends_call(search->image, frame->address - search->bias))
            seen[count++] = frame->address;
    }
    return count;
}

static bool is_beyond_chance(const struct search *search)
{
    size_t calls = count_distinct_calls(search);
    double odds = pow(call_rarity[search->image->machine], (double)calls);
    return calls >= FEWEST_CALLS && odds > (double)search->candidates * ODDS_AGAINST_CHANCE;
}

static struct bias_finding conclude(const struct search *search)
{
    if (search->survivors == 0)
        return (struct bias_finding){ .outcome = BIAS_ANOTHER_BUILD };
    if (search->survivors > 1)
        return (struct bias_finding){ .outcome = BIAS_TOO_FEW_ADDRESSES };

    struct bias_finding finding = { .outcome = BIAS_FOUND, .bias = search->bias };
    for (size_t i = 0; i < search->evidence->frame_count; i++) {
        uint64_t address = search->evidence->frames[i].address;
        if (code_precedes_signal_return(search->image, address - search->bias))
            finding.signal_return = address;
    }
    return finding;
}

struct bias_finding bias_search(const struct code_image *image,
                                const struct bias_evidence *evidence)
{
    if (image->machine == MACHINE_OTHER)
        return (struct bias_finding){ .outcome = BIAS_UNSUPPORTED_MACHINE };
    if (evidence->frame_count == 0)
        return (struct bias_finding){ .outcome = BIAS_TOO_FEW_ADDRESSES };

    struct search search = { .image = image, .evidence = evidence };
    if (image->is_fixed)
        try_bias(&search, 0);
    else
        try_every_page(&search);

    struct bias_finding finding = conclude(&search);
    if (finding.outcome == BIAS_FOUND && !is_beyond_chance(&search))
        finding.outcome = BIAS_TOO_FEW_ADDRESSES;
    if (finding.outcome == BIAS_ANOTHER_BUILD && !image->is_fixed && fits_several_loads(&search))
        finding.outcome = BIAS_SEVERAL_LOADS;
    return finding;
}

struct bias_finding bias_verify(const struct code_image *image,
                                const struct bias_evidence *evidence, uint64_t bias)
{
    if (image->machine == MACHINE_OTHER)
        return (struct bias_finding){ .outcome = BIAS_UNSUPPORTED_MACHINE };

    struct search search = { .image = image, .evidence = evidence };
    try_bias(&search, bias);
    return conclude(&search);
}
