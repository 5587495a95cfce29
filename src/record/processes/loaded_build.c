#include "loaded_build.h"

#include "base/encoding.h"
#include "base/text.h"
#include "base/words.h"
#include "io/memory_map.h"

#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_HEADERS = 64,
    LONGEST_NOTES = 4096,
};

/* An ELF file, or the memory into which it was loaded. */
struct image {
    int descriptor;
    bool is_memory;
    const struct loaded_module *module;
};

static uint64_t load_address(const struct loaded_module *module)
{
    return module->bias + module->segments.items[0].address;
}

static bool read_at(const struct image *image, uint64_t position, void *bytes, size_t length)
{
    return pread(image->descriptor, bytes, length, (off_t)position) == (ssize_t)length;
}

static char *id_in_notes(const struct image *image, const ElfW(Phdr) * header)
{
    char notes[LONGEST_NOTES];
    uint64_t length = MIN(header->p_filesz, sizeof notes);
    uint64_t position = image->is_memory ? image->module->bias + header->p_vaddr : header->p_offset;
    if (!read_at(image, position, notes, length))
        return NULL;

    uint64_t padding = header->p_align == 8 ? 7 : 3;
    ElfW(Nhdr) note;
    for (uint64_t start = 0; start + sizeof note <= length;) {
        memcpy(&note, notes + start, sizeof note);
        uint64_t value = (start + sizeof note + note.n_namesz + padding) & ~padding;
        if (value + note.n_descsz > length)
            break;
        if (note.n_type == NT_GNU_BUILD_ID && note.n_descsz > 0 &&
            note.n_namesz == sizeof ELF_NOTE_GNU &&
            memcmp(notes + start + sizeof note, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0)
            return hex_encode((struct span){ notes + value, note.n_descsz });
        start = (value + note.n_descsz + padding) & ~padding;
    }
    return NULL;
}

static bool has_segments(const struct loaded_module *module, const ElfW(Phdr) * headers,
                         size_t count)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (headers[i].p_type != PT_LOAD)
            continue;
        if (found == module->segments.count)
            return false;
        struct segment segment = module->segments.items[found++];
        if (segment.address != headers[i].p_vaddr || segment.size != headers[i].p_memsz)
            return false;
    }
    return found == module->segments.count;
}

/* How many program headers it has; 0 unless its segments are the module's. */
static size_t read_headers(const struct image *image, ElfW(Phdr) headers[MOST_HEADERS])
{
    uint64_t base = image->is_memory ? load_address(image->module) : 0;
    ElfW(Ehdr) file;
    if (!read_at(image, base, &file, sizeof file) || memcmp(file.e_ident, ELFMAG, SELFMAG) != 0 ||
        file.e_phentsize != sizeof *headers || file.e_phnum > MOST_HEADERS ||
        !read_at(image, base + file.e_phoff, headers, file.e_phnum * sizeof *headers) ||
        !has_segments(image->module, headers, file.e_phnum))
        return 0;
    return file.e_phnum;
}

static char *id_in_headers(const struct image *image, const ElfW(Phdr) * headers, size_t count)
{
    char *id = NULL;
    for (size_t i = 0; i < count && !id; i++)
        if (headers[i].p_type == PT_NOTE)
            id = id_in_notes(image, &headers[i]);
    return id;
}

static struct image image_open(const char *path, const struct loaded_module *module, bool is_memory)
{
    return (struct image){ open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), is_memory, module };
}

/* Takes over the path. */
static char *id_at(char *path, const struct loaded_module *module, bool is_memory)
{
    struct image image = image_open(path, module, is_memory);
    free(path);
    if (image.descriptor < 0)
        return NULL;
    ElfW(Phdr) headers[MOST_HEADERS];
    char *id = id_in_headers(&image, headers, read_headers(&image, headers));
    close(image.descriptor);
    return id;
}

/* libz of /lib/libz.so.1.2: the loader's path is mostly a link with a shorter version. */
static char *stem_of(struct span path)
{
    char *whole = span_copy(path);
    struct span stem = span_of(text_base_name(whole));
    struct span version;
    span_take_suffix(&stem, " (deleted)");
    split_at_mark(stem, ".so", &stem, &version);
    string_replace(&whole, span_copy(stem));
    return whole;
}

/* The inode of what is mapped at the module's address, if that has its name; otherwise 0. */
static uint64_t mapped_inode(pid_t process, const struct loaded_module *module)
{
    char *path = string_format("/proc/%ld/maps", (long)process);
    FILE *maps = fopen(path, "re");
    free(path);
    if (!maps)
        return 0;

    char *line = NULL;
    size_t capacity = 0;
    struct mapped_range range;
    bool is_reached = false;
    while (!is_reached && getline(&line, &capacity, maps) > 0 &&
           mapped_range_parse(span_trim(span_of(line)), &range))
        is_reached = range.end > load_address(module);
    fclose(maps);

    uint64_t inode = 0;
    if (is_reached && range.start <= load_address(module)) {
        char *mapped = stem_of(range.path);
        char *wanted = stem_of(span_of(module->path));
        if (text_equals(mapped, wanted))
            inode = range.inode;
        free(mapped);
        free(wanted);
    }
    free(line);
    return inode;
}

/* The process's own root or folder while it lives, and then ours, which it may have shared. */
static char *path_from_here(pid_t process, const char *path)
{
    char *folder = string_format("/proc/%ld/%s", (long)process, path[0] == '/' ? "root" : "cwd");
    char *whole =
        access(folder, X_OK) == 0 ? string_format("%s/%s", folder, path) : string_copy(path);
    free(folder);
    return whole;
}

static bool is_later(struct timespec time, struct timespec limit)
{
    return time.tv_sec != limit.tv_sec ? time.tv_sec > limit.tv_sec : time.tv_nsec > limit.tv_nsec;
}

/* Takes over the path. */
static char *id_of_file(char *path, const struct loaded_module *module, uint64_t inode,
                        struct timespec unchanged_since)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        (inode != 0 ? status.st_ino == inode : !is_later(status.st_ctim, unchanged_since)))
        return id_at(path, module, false);
    free(path);
    return NULL;
}

char *loaded_build_id(pid_t process, const struct loaded_module *module,
                      struct timespec unchanged_since)
{
    uint64_t inode = mapped_inode(process, module);
    char *id = inode ? id_at(string_format("/proc/%ld/mem", (long)process), module, true) : NULL;

    /* The process may end between a look at its folder and the opening of a file in there. */
    for (int attempt = 0; attempt < 2 && !id; attempt++)
        id = id_of_file(path_from_here(process, module->path), module, inode, unchanged_since);
    return id;
}

bool path_may_have_another_build(pid_t process, const struct loaded_module *module,
                                 const char *loaded_id, struct timespec unchanged_since)
{
    struct stat status;
    if (stat(module->path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    if (!loaded_id && is_later(status.st_ctim, unchanged_since) &&
        status.st_ino != mapped_inode(process, module))
        return true;
    struct image image = image_open(module->path, module, false);
    if (image.descriptor < 0)
        return false;

    ElfW(Phdr) headers[MOST_HEADERS];
    size_t count = read_headers(&image, headers);
    char *id = id_in_headers(&image, headers, count);
    bool is_another = count == 0 || (loaded_id && !text_equals(id, loaded_id));
    close(image.descriptor);
    free(id);
    return is_another;
}
