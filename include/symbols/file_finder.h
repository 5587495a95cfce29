/* Where a module's files are on this machine. Nothing here reaches the network. */
#pragma once

#include "base/progress.h"
#include "symbols/elf_file.h"

struct file_finder;

/*
 * `roots` are the user's folders of debug files. With a `sysroot`, which may be NULL, the traced
 * machine's paths are looked for only below it. Both are copied. Searches heed `progress`.
 */
struct file_finder *file_finder_new(const string_list *roots, const char *sysroot,
                                    const struct progress *progress);
void file_finder_free(struct file_finder *finder);

/*
 * The paths at which a module's code may be, the likeliest first: its own, whether or not that
 * exists, then the files in the roots that have its build id or, if that is NULL, are named after
 * it. The caller must check that one is the same build.
 */
string_list file_finder_binaries(struct file_finder *finder, const char *path,
                                 const char *build_id);

/* What is known of a module. One of `build_id` and `binary` is enough. */
struct module_identity {
    const char *path;        /* on the traced machine */
    const char *build_id;    /* lower-case hexadecimal, or NULL */
    struct elf_file *binary; /* a file that is known to be the same build, or NULL */
};

/*
 * The separate file with the module's debug information or, failing that, its symbol table. NULL
 * if there is none. A file in the right place that is damaged or of another build adds a warning.
 */
struct elf_file *file_finder_debug_file(struct file_finder *finder,
                                        const struct module_identity *module,
                                        string_list *warnings);

/* The file that dwz made of what a debug file shares with others. NULL with a warning if lost. */
struct elf_file *file_finder_shared_file(struct file_finder *finder, struct elf_file *debug_file,
                                         string_list *warnings);
