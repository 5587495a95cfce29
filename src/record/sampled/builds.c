#include "builds.h"

#include "io/memory_map.h"
#include "model/mapping.h"
#include "model/recording_mark.h"
#include "symbols/elf_file.h"

#include <string.h>
#include <sys/stat.h>

static struct known_build *find_build(known_builds *builds, struct span path, uint64_t inode)
{
    ARRAY_EACH (build, *builds)
        if (build->inode == inode && span_equals(path, build->path))
            return build;
    ARRAY_PUSH(*builds, (struct known_build){ .path = span_copy(path), .inode = inode });
    return &ARRAY_LAST(*builds);
}

/* Only while its path still leads to the file that is mapped. */
static void refresh(struct known_build *build)
{
    struct stat status;
    if (stat(build->path, &status) != 0 || status.st_ino != build->inode ||
        sighting_time(status.st_ctim) == build->changed)
        return;

    struct error ignored;
    struct elf_file *file = elf_file_open(build->path, &ignored);
    string_replace(&build->id, file ? string_copy(file->build_id) : NULL);
    build->changed = sighting_time(status.st_ctim);
    elf_file_close(file);
}

static void write_build(known_builds *builds, struct span line, FILE *out)
{
    struct mapped_range range;
    if (!mapped_range_parse(line, &range) || !range.is_code || !span_starts_with(range.path, "/"))
        return;

    struct known_build *build = find_build(builds, range.path, range.inode);
    if (!range.was_deleted)
        refresh(build);
    if (build->id)
        fprintf(out, RECORDING_BUILD "%s %s\n", build->id, build->path);
}

void builds_write(known_builds *builds, const char *dump, FILE *out)
{
    struct span map = span_of(strstr(dump, "\nMAPPED_LIBRARIES:\n"));
    for (struct span line; span_next_line(&map, &line);)
        write_build(builds, line, out);
}
