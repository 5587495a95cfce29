/* What stands in for the folder `library` in a build without libdw, where no file opens. */
#include "debug_info.h"

#ifndef HAVE_LIBDW
struct debug_info *debug_info_open(struct elf_file *file, struct elf_file *shared,
                                   const struct progress *progress, string_list *warnings)
{
    (void)file, (void)shared, (void)progress, (void)warnings;
    return NULL;
}

void debug_info_close(struct debug_info *info)
{
    (void)info;
}

void debug_info_look_up(struct debug_info *info, uint64_t address, code_frame_list *frames)
{
    (void)info, (void)address, (void)frames;
}
#endif
