/* The DWARF of one file, indexed by address. */
#pragma once

#include "symbols/symbolizer.h"

typedef ARRAY(struct code_frame) code_frame_list;

struct debug_info;

/*
 * `shared` is the file made by dwz, or NULL. All arguments must outlive the answer, which is NULL
 * if the work is cancelled or, with a warning, if nothing can be read.
 */
struct debug_info *debug_info_open(struct elf_file *file, struct elf_file *shared,
                                   const struct progress *progress, string_list *warnings);

/* Takes NULL too. */
void debug_info_close(struct debug_info *info);

/*
 * Adds the address's frames, the innermost first. A function is its symbol, not yet demangled,
 * or NULL where only the line is known. The texts last until `info` is closed.
 */
void debug_info_look_up(struct debug_info *info, uint64_t address, code_frame_list *frames);
