#include "symbols/file_finder.h"

#include "base/text.h"
#include "io/folder.h"
#include "links.h"
#include "sysroot.h"

#include <libgen.h>
#include <string.h>
#include <unistd.h>

#define SYSTEM_ROOT "/usr/lib/debug"

struct listed_file {
    char *path;
    char *build_id;
    bool has_code;
};

struct file_finder {
    string_list roots;
    char *sysroot;
    const struct progress *progress;
    bool is_listed;
    ARRAY(struct listed_file) listing; /* what lies directly in the roots and has a build id */
};

/* One search for a debug file. A candidate must have the build id or else the checksum. */
struct search {
    struct file_finder *finder;
    const char *build_id;
    bool has_checksum;
    uint32_t checksum;
    struct elf_file *best;
    bool is_done;           /* `best` has what is wanted */
    string_list rejections; /* why the files in the right places were no use */
};

struct file_finder *file_finder_new(const string_list *roots, const char *sysroot,
                                    const struct progress *progress)
{
    struct file_finder *finder = NEW(struct file_finder);
    if (roots)
        finder->roots = string_list_copy(roots);
    finder->sysroot = string_copy(sysroot);
    finder->progress = progress;
    return finder;
}

void file_finder_free(struct file_finder *finder)
{
    ARRAY_EACH (file, finder->listing) {
        free(file->path);
        free(file->build_id);
    }
    ARRAY_FREE(finder->listing);
    string_list_free(&finder->roots);
    free(finder->sysroot);
    free(finder);
}

static void list_file(struct file_finder *finder, const char *path)
{
    struct error ignored;
    struct elf_file *file =
        progress_is_cancelled(finder->progress) ? NULL : elf_file_open(path, &ignored);
    if (file && file->build_id)
        ARRAY_PUSH(
            finder->listing,
            (struct listed_file){ string_copy(path), string_copy(file->build_id), file->has_code });
    elf_file_close(file);
}

static void list_roots(struct file_finder *finder)
{
    if (finder->is_listed)
        return;
    finder->is_listed = true;
    ARRAY_EACH (root, finder->roots) {
        list_file(finder, *root);
        string_list paths = folder_list_paths(*root, "*");
        ARRAY_EACH (path, paths)
            list_file(finder, *path);
        string_list_free(&paths);
    }
}

/* Such as svc.unstripped or svc-1.2 for svc. */
static bool is_named_after(const char *copy, const char *module)
{
    struct span rest = span_of(text_base_name(copy));
    return span_take_prefix(&rest, text_base_name(module)) &&
           (rest.length == 0 || strchr(".-_", *rest.start));
}

string_list file_finder_binaries(struct file_finder *finder, const char *path, const char *build_id)
{
    string_list paths = { 0 };
    ARRAY_PUSH(paths, sysroot_path(finder->sysroot, path));
    list_roots(finder);
    if (build_id) {
        ARRAY_EACH (file, finder->listing)
            if (file->has_code && text_equals(file->build_id, build_id))
                string_list_add(&paths, file->path);
        return paths;
    }
    ARRAY_EACH (root, finder->roots)
        if (folder_has(*root, text_base_name(path)))
            string_list_format(&paths, "%s/%s", *root, text_base_name(path));
    ARRAY_EACH (file, finder->listing)
        if (file->has_code && is_named_after(file->path, path) &&
            !string_list_has(&paths, file->path))
            string_list_add(&paths, file->path);
    return paths;
}

static bool check_build(const struct search *search, const struct elf_file *file,
                        struct error *error)
{
    if (search->build_id && file->build_id)
        return text_equals(search->build_id, file->build_id) ||
               error_set(error, "%s: another build, with the id %s where %s is needed", file->path,
                         file->build_id, search->build_id);
    if (search->has_checksum)
        return elf_file_has_checksum(file, search->checksum, search->finder->progress) ||
               error_set(error, "%s: another build, by its checksum", file->path);
    return error_set(error, "%s: no build id shows that it is the same build", file->path);
}

/* Takes the path. A file with just a symbol table is kept, while the search goes on. */
static void try_path(struct search *search, char *path)
{
    if (search->is_done || progress_is_cancelled(search->finder->progress) ||
        access(path, F_OK) != 0) {
        free(path);
        return;
    }

    struct error error;
    struct elf_file *file = elf_file_open(path, &error);
    free(path);
    if (file && !file->has_debug_info && !file->has_symbol_table && file->segments.count > 0) {
        elf_file_close(file); /* a stripped program */
        return;
    }
    if (!file || !check_build(search, file, &error)) {
        if (!string_list_has(&search->rejections, error.message))
            string_list_add(&search->rejections, error.message);
        elf_file_close(file);
        return;
    }

    /* What dwz shares may be only strings. It has no segments. */
    search->is_done = file->has_debug_info || file->segments.count == 0;
    elf_file_close(search->best);
    search->best = file;
}

/* Takes the path, which is one of the traced machine. */
static void try_traced_path(struct search *search, char *path)
{
    try_path(search, sysroot_path(search->finder->sysroot, path));
    free(path);
}

/* Takes the path. A root may also be an unpacked package of debug files. */
static void try_below_roots(struct search *search, char *path)
{
    ARRAY_EACH (root, search->finder->roots) {
        try_path(search, string_format("%s%s", *root, path));
        try_path(search, string_format("%s" SYSTEM_ROOT "%s", *root, path));
    }
    try_traced_path(search, string_format(SYSTEM_ROOT "%s", path));
    free(path);
}

static void try_build_id(struct search *search)
{
    const char *id = search->build_id;
    if (!id || strlen(id) <= 2)
        return;
    try_below_roots(search, string_format("/.build-id/%.2s/%s.debug", id, id + 2));
    if (search->is_done)
        return;
    list_roots(search->finder);
    ARRAY_EACH (file, search->finder->listing)
        if (text_equals(file->build_id, id))
            try_path(search, string_copy(file->path));
}

static char *folder_of(const char *path)
{
    char *folder = string_copy(path);
    string_replace(&folder, string_copy(dirname(folder)));
    return folder;
}

static void try_name(struct search *search, const char *module_path, const char *name)
{
    char *folder = folder_of(module_path);
    try_traced_path(search, string_format("%s/%s", folder, name));
    try_traced_path(search, string_format("%s/.debug/%s", folder, name));
    try_below_roots(search, string_format("%s%s/%s", *folder == '/' ? "" : "/", folder, name));
    ARRAY_EACH (root, search->finder->roots)
        try_path(search, string_format("%s/%s", *root, name));
    free(folder);
}

/* Once the right file is found, the wrong ones are of no interest. */
static struct elf_file *finish(struct search *search, const char *wanted_by, string_list *warnings)
{
    if (!search->is_done && !progress_is_cancelled(search->finder->progress))
        ARRAY_EACH (rejection, search->rejections)
            string_list_format(warnings, "%s takes no names from %s", text_base_name(wanted_by),
                               *rejection);
    string_list_free(&search->rejections);
    return search->best;
}

struct elf_file *file_finder_debug_file(struct file_finder *finder,
                                        const struct module_identity *module, string_list *warnings)
{
    struct search search = { finder, .build_id = module->build_id };
    const char *link = NULL;
    if (module->binary) {
        if (!search.build_id)
            search.build_id = module->binary->build_id;
        link = elf_file_debug_link(module->binary, &search.checksum);
        search.has_checksum = link != NULL;
    }

    try_build_id(&search);
    if (link)
        try_name(&search, module->path, link);

    /* Plain `strip` leaves no link, so the usual names are tried too. */
    const char *name = text_base_name(module->path);
    char *usual_name = string_format("%s.debug", name);
    try_name(&search, module->path, usual_name);
    free(usual_name);
    ARRAY_EACH (root, finder->roots)
        try_path(&search, string_format("%s/%s", *root, name));
    return finish(&search, module->path, warnings);
}

struct elf_file *file_finder_shared_file(struct file_finder *finder, struct elf_file *debug_file,
                                         string_list *warnings)
{
    char *build_id;
    const char *link = elf_file_shared_link(debug_file, &build_id);
    if (!link)
        return NULL;

    struct search search = { finder, .build_id = build_id };
    try_build_id(&search);
    if (text_starts_with(link, SYSTEM_ROOT "/"))
        try_below_roots(&search, string_copy(link + strlen(SYSTEM_ROOT)));
    else if (*link == '/')
        try_traced_path(&search, string_copy(link));

    /* A relative link starts at the file itself, to which .build-id may only point. */
    char *real_path = realpath(debug_file->path, NULL);
    char *folder = folder_of(real_path ? real_path : debug_file->path);
    try_path(&search, string_format("%s/%s", folder, *link == '/' ? text_base_name(link) : link));
    free(folder);
    free(real_path);

    if (!search.best && !progress_is_cancelled(finder->progress))
        string_list_format(warnings,
                           "%s needs %s (build id %s), so inlined functions are missing; put that "
                           "file in a --symbols folder",
                           debug_file->path, link, build_id);
    free(build_id);
    return finish(&search, debug_file->path, warnings);
}
