/* How a place in the code is pointed at without a name. */
#pragma once

#include "model/trace.h"

/* Whether no name is known, be its function told apart as module+0xSTART or not. */
bool function_is_nameless(const struct function *function);

/* Whether it is nameless code of a known module that is no runtime, so debug files would help. */
bool frame_lacks_name(const struct trace *trace, const struct frame *frame);

/* Whether the text points at code as we do where it has no name: svc+0x2790, svc@0x279b. */
bool text_has_code_offset(const char *text);

/* NULL for a frame of no location. */
const struct location *trace_location_of_frame(const struct trace *trace,
                                               const struct frame *frame);

struct call_site {
    const char *module; /* its base name; NULL if there is no address */
    uint64_t address;   /* in the traced process */
    uint64_t offset;    /* in the file, as addr2line takes it */
    bool has_offset;
};

struct call_site call_site_of(const struct trace *trace, const struct location *location);

/* Whether any location has a call site but no name. */
bool trace_has_nameless_calls(const struct trace *trace);

/* "svc@0x27a4": by the offset if that is known, as it holds for other runs. The caller frees it. */
char *call_site_format(struct call_site site);

/* "address 0x55d0c27a4, offset 0x27a4". The caller frees it. */
char *call_site_describe(struct call_site site);

/* Whether the text is that of a call site. */
bool call_site_parse(struct span text, struct span *module, uint64_t *address);
