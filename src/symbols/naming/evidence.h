/* What a trace's stacks say of each mapping: its locations, and the frames for the call test. */
#pragma once

#include "model/trace.h"
#include "symbols/code/bias.h"

struct mapping_evidence {
    id_list locations;
    ARRAY(struct recorded_frame) frames;
    uint64_t digest;               /* of the frames */
    uint64_t likely_signal_return; /* in the C library, for when its file is not at hand; or 0 */
};

/* One for each mapping. */
struct mapping_evidence *evidence_gather(const struct trace *trace);
void evidence_free(struct mapping_evidence *evidence, size_t count);

/* An address inside the instruction that a recorded one stands for. */
uint64_t address_in_instruction(const struct mapping *mapping, uint64_t recorded);

/* Whether the signal trampoline may lie in it. */
bool mapping_is_c_library(const struct trace *trace, const struct mapping *mapping);
