#include "handle.h"

#include "base/encoding.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LONGEST_BUILD_ID = 64
};

static void start_libelf(void)
{
    elf_version(EV_CURRENT);
}

bool elf_file_is_supported(struct error *error)
{
    (void)error;
    return true;
}

/* Opening a device can act on it, so the kind is asked first, and again in case of a swap. */
static bool open_regular(const char *path, struct elf_handle *handle, struct error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return error_set(error, "%s", strerror(errno));
    if (S_ISREG(status.st_mode)) {
        handle->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
        if (handle->descriptor < 0 || fstat(handle->descriptor, &status) != 0)
            return error_set(error, "%s", strerror(errno));
    }
    handle->size = (uint64_t)status.st_size;
    return S_ISREG(status.st_mode) || error_set(error, "not a regular file");
}

static bool check_extent(const struct elf_file *file, uint64_t offset, uint64_t size,
                         struct error *error)
{
    uint64_t end = file->handle->size;
    return size == 0 || (offset <= end && size <= end - offset) ||
           error_set(error, "cut short or damaged; copy it again");
}

static bool fail_as_damaged(struct error *error)
{
    return error_set(error, "a damaged ELF file (%s); copy it again", elf_errmsg(-1));
}

static void find_build_id(struct elf_file *file, Elf_Data *notes)
{
    GElf_Nhdr note;
    size_t next = 0, name, content;
    while (notes && !file->build_id && (next = gelf_getnote(notes, next, &note, &name, &content))) {
        const char *bytes = notes->d_buf;
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof ELF_NOTE_GNU &&
            memcmp(bytes + name, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0 && note.n_descsz > 0 &&
            note.n_descsz <= LONGEST_BUILD_ID)
            file->build_id = hex_encode((struct span){ bytes + content, note.n_descsz });
    }
}

const char *elf_section_name(const struct elf_file *file, const GElf_Shdr *header)
{
    size_t names;
    if (elf_getshdrstrndx(file->handle->elf, &names) != 0)
        return "";
    const char *name = elf_strptr(file->handle->elf, names, header->sh_name);
    return name ? name : "";
}

Elf_Scn *elf_section_named(const struct elf_file *file, const char *name)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->handle->elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type != SHT_NOBITS &&
            strcmp(elf_section_name(file, &header), name) == 0)
            return section;
    return NULL;
}

static bool read_sections(struct elf_file *file, struct error *error)
{
    bool is_hollow = false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->handle->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header))
            return fail_as_damaged(error);
        if (header.sh_type == SHT_NOBITS) {
            is_hollow |= (header.sh_flags & SHF_EXECINSTR) != 0;
            continue;
        }
        if (!check_extent(file, header.sh_offset, header.sh_size, error))
            return false;
        if (header.sh_type == SHT_NOTE)
            find_build_id(file, elf_getdata(section, NULL));
        file->has_symbol_table |= header.sh_type == SHT_SYMTAB;
    }
    file->has_code = !is_hollow;
    file->has_debug_info =
        elf_section_named(file, ".debug_info") || elf_section_named(file, ".zdebug_info");
    return true;
}

static bool read_segments(struct elf_file *file, struct error *error)
{
    Elf *elf = file->handle->elf;
    size_t count;
    if (elf_getphdrnum(elf, &count) != 0)
        return fail_as_damaged(error);

    for (size_t i = 0; i < count; i++) {
        GElf_Phdr entry;
        if (!gelf_getphdr(elf, (int)i, &entry))
            return fail_as_damaged(error);
        if (entry.p_type == PT_GNU_EH_FRAME)
            file->unwind_table_address = entry.p_vaddr;
        if (entry.p_type == PT_NOTE && !file->build_id && file->has_code)
            find_build_id(file,
                          elf_getdata_rawchunk(elf, (int64_t)entry.p_offset, entry.p_filesz,
                                               entry.p_align == 8 ? ELF_T_NHDR8 : ELF_T_NHDR));
        if (entry.p_type != PT_LOAD)
            continue;
        if (file->has_code && !check_extent(file, entry.p_offset, entry.p_filesz, error))
            return false;
        if (entry.p_filesz > entry.p_memsz || entry.p_memsz > UINT64_MAX - entry.p_vaddr)
            return error_set(error, "a damaged ELF file (impossible segment); copy it again");
        ARRAY_PUSH(file->segments,
                   (struct elf_segment){ entry.p_vaddr, entry.p_memsz, entry.p_offset,
                                         entry.p_filesz, (entry.p_flags & PF_X) != 0 });
    }
    file->has_code &= file->segments.count > 0;
    return true;
}

static bool read_headers(struct elf_file *file, struct error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_libelf);
    Elf *elf = file->handle->elf = elf_begin(file->handle->descriptor, ELF_C_READ, NULL);
    if (!elf)
        return fail_as_damaged(error);
    GElf_Ehdr header;
    if (elf_kind(elf) != ELF_K_ELF || !gelf_getehdr(elf, &header))
        return error_set(error, "not an ELF file");

    file->is_64_bit = header.e_ident[EI_CLASS] == ELFCLASS64;
    file->is_little_endian = header.e_ident[EI_DATA] == ELFDATA2LSB;
    file->type = header.e_type;
    file->machine = header.e_machine;

    /* libelf takes a file that ends before its table of sections for one that has none. */
    uint64_t table_size = (uint64_t)header.e_shnum * header.e_shentsize;
    return check_extent(file, header.e_shoff, table_size, error) && read_sections(file, error) &&
           read_segments(file, error);
}

struct elf_file *elf_file_open(const char *path, struct error *error)
{
    struct elf_file *file = NEW(struct elf_file);
    file->path = string_copy(path);
    file->handle = NEW(struct elf_handle);
    file->handle->descriptor = -1;
    if (open_regular(path, file->handle, error) && read_headers(file, error))
        return file;
    error_prepend(error, "%s", path);
    elf_file_close(file);
    return NULL;
}

void elf_file_close(struct elf_file *file)
{
    if (!file)
        return;
    elf_end(file->handle->elf);
    if (file->handle->descriptor >= 0)
        close(file->handle->descriptor);
    for (size_t i = 0; i < ELF_CACHED_PAGES; i++)
        free(file->handle->pages[i].bytes);
    free(file->handle);
    ARRAY_FREE(file->segments);
    free(file->build_id);
    free(file->path);
    free(file);
}

/* From the offset to the end of its page; empty if that cannot be read. */
static struct span rest_of_page(struct elf_handle *handle, uint64_t offset)
{
    struct elf_page *page = &handle->pages[offset / ELF_PAGE_SIZE % ELF_CACHED_PAGES];
    size_t skipped = offset % ELF_PAGE_SIZE;
    if (!page->bytes)
        page->bytes = memory_resize(NULL, ELF_PAGE_SIZE, 1);
    if (page->length == 0 || page->offset != offset - skipped) {
        page->offset = offset - skipped;
        ssize_t length = pread(handle->descriptor, page->bytes, ELF_PAGE_SIZE, (off_t)page->offset);
        page->length = (size_t)MAX(length, 0);
    }
    return span_skip((struct span){ page->bytes, page->length }, skipped);
}

bool elf_file_read(struct elf_file *file, uint64_t offset, void *into, size_t size)
{
    while (size > 0) {
        struct span piece = rest_of_page(file->handle, offset);
        size_t length = MIN(piece.length, size);
        if (length == 0)
            return false;
        into = mempcpy(into, piece.start, length);
        offset += length;
        size -= length;
    }
    return true;
}
