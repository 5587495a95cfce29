#include "store.h"

#include <errno.h>
#include <unistd.h>

static bool places_are_equal(const struct symbol_places *left, const struct symbol_places *right)
{
    bool are_equal =
        left->folders.count == right->folders.count && text_equals(left->sysroot, right->sysroot);
    for (size_t i = 0; are_equal && i < left->folders.count; i++)
        are_equal = text_equals(left->folders.items[i], right->folders.items[i]);
    return are_equal;
}

void store_prepare(struct store *store, const struct symbol_places *places,
                   const struct progress *progress)
{
    if (store->finder && store->progress == progress && places_are_equal(&store->places, places))
        return;
    store_clear(store);
    store->places.folders = string_list_copy(&places->folders);
    store->places.sysroot = string_copy(places->sysroot);
    store->progress = progress;
    store->finder = file_finder_new(&places->folders, places->sysroot, progress);
}

static void build_free(struct build *build)
{
    symbolizer_close(build->symbolizer);
    free(build->id);
    free(build->module);
    string_list_free(&build->warnings);
    string_table_free(&build->texts);
    id_map_free(&build->answer_of_address);
    ARRAY_FREE(build->answers);
    ARRAY_FREE(build->frames);
    free(build);
}

static void binary_free(struct binary *binary)
{
    elf_file_close(binary->file);
    free(binary->path);
    id_map_free(&binary->finding_of_digest);
    ARRAY_FREE(binary->findings);
    free(binary);
}

void store_close_files(struct store *store)
{
    ARRAY_EACH (build, store->builds)
        build_free(*build);
    ARRAY_FREE(store->builds);
    ARRAY_EACH (binary, store->binaries)
        binary_free(*binary);
    ARRAY_FREE(store->binaries);
}

void store_clear(struct store *store)
{
    store_close_files(store);
    if (store->finder)
        file_finder_free(store->finder);
    string_list_free(&store->places.folders);
    free(store->places.sysroot);
    *store = (struct store){ 0 };
}

struct binary *store_binary(struct store *store, const char *path)
{
    ARRAY_EACH (known, store->binaries)
        if (text_equals((*known)->path, path))
            return *known;
    if (access(path, F_OK) != 0 && errno != EACCES)
        return NULL;

    struct binary *binary = NEW(struct binary);
    binary->path = string_copy(path);
    binary->file = elf_file_open(path, &binary->fault);
    binary->has_image =
        binary->file && code_image_read_file(&binary->image, binary->file, &binary->fault);
    ARRAY_PUSH(store->binaries, binary);
    return binary;
}

struct build *store_build(struct store *store, const char *module, const struct binary *binary,
                          const char *id)
{
    ARRAY_EACH (known, store->builds)
        if ((*known)->binary == binary && text_equals((*known)->id, id))
            return *known;

    struct build *build = NEW(struct build);
    build->binary = binary;
    build->id = string_copy(id);
    build->module = string_copy(module);
    string_table_init(&build->texts);
    struct module_identity identity = { build->module, build->id, binary ? binary->file : NULL };
    build->symbolizer =
        symbolizer_open(store->finder, &identity, store->progress, &build->warnings);
    ARRAY_PUSH(store->builds, build);
    return build;
}

static string_id keep_text(struct build *build, const char *text)
{
    return text ? string_table_intern(&build->texts, span_of(text)) : NO_STRING;
}

struct answer build_look_up(struct build *build, uint64_t address)
{
    uint32_t row = id_map_row(&build->answer_of_address, address);
    if (row < build->answers.count)
        return build->answers.items[row];

    struct code_frames found = symbolizer_look_up(build->symbolizer, address);
    struct answer answer = { (uint32_t)build->frames.count, (uint32_t)found.count, found.source };
    for (const struct code_frame *frame = found.items; found.count-- > 0; frame++)
        ARRAY_PUSH(build->frames,
                   (struct stored_frame){ keep_text(build, frame->function),
                                          keep_text(build, frame->file), frame->line });
    ARRAY_PUSH(build->answers, answer);
    return answer;
}
