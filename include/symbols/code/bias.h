/*
 * Whether a file is the build that a trace recorded, and where it was loaded. The evidence is that
 * every recorded address is the last byte of a call. An address in the file is the recorded one
 * minus the bias.
 */
#pragma once

#include "symbols/code/image.h"

/* One stack node. Addresses are the process's: a return address minus one. */
struct recorded_frame {
    uint64_t address;
    uint64_t callee; /* the address of a child node, in any module, or 0 */
    bool is_root;
};

struct bias_evidence {
    /* All of the module's frames, named ones too, in any order. They may repeat. */
    const struct recorded_frame *frames;
    size_t frame_count;
    uint64_t page_size; /* 0 if unknown */

    /*
     * The recorded address of the signal trampoline, or 0. Its caller was interrupted, and so need
     * not be at a call. The C library's finding gives it: ask for that module first.
     */
    uint64_t signal_return;
};

enum bias_outcome {
    BIAS_FOUND,
    BIAS_ANOTHER_BUILD,
    BIAS_TOO_FEW_ADDRESSES, /* they fit, but might by chance: nothing is to blame */
    BIAS_SEVERAL_LOADS,     /* they fit only with more than one bias: nothing is to blame */
    BIAS_UNSUPPORTED_MACHINE,
};

struct bias_finding {
    enum bias_outcome outcome;
    uint64_t bias;          /* if found */
    uint64_t signal_return; /* if the frames fit only one bias, and hold the trampoline; else 0 */
};

struct bias_finding bias_search(const struct code_image *image,
                                const struct bias_evidence *evidence);

/* For a bias that was recorded. It asks for no least number of addresses. */
struct bias_finding bias_verify(const struct code_image *image,
                                const struct bias_evidence *evidence, uint64_t bias);
