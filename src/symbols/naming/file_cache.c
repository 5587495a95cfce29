#include "file_cache.h"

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

void file_cache_prepare(struct file_cache *cache, const struct symbol_places *places,
                        const struct progress *progress)
{
    if (cache->finder && cache->progress == progress && places_are_equal(&cache->places, places))
        return;
    file_cache_clear(cache);
    cache->places.folders = string_list_copy(&places->folders);
    cache->places.sysroot = string_copy(places->sysroot);
    cache->progress = progress;
    cache->finder = file_finder_new(&places->folders, places->sysroot, progress);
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

void file_cache_close_files(struct file_cache *cache)
{
    ARRAY_EACH (build, cache->builds)
        build_free(*build);
    ARRAY_FREE(cache->builds);
    ARRAY_EACH (binary, cache->binaries)
        binary_free(*binary);
    ARRAY_FREE(cache->binaries);
}

void file_cache_clear(struct file_cache *cache)
{
    file_cache_close_files(cache);
    if (cache->finder)
        file_finder_free(cache->finder);
    string_list_free(&cache->places.folders);
    free(cache->places.sysroot);
    *cache = (struct file_cache){ 0 };
}

struct binary *file_cache_binary(struct file_cache *cache, const char *path)
{
    ARRAY_EACH (known, cache->binaries)
        if (text_equals((*known)->path, path))
            return *known;
    if (access(path, F_OK) != 0 && errno != EACCES)
        return NULL;

    struct binary *binary = NEW(struct binary);
    binary->path = string_copy(path);
    binary->file = elf_file_open(path, &binary->fault);
    binary->has_image =
        binary->file && code_image_read_file(&binary->image, binary->file, &binary->fault);
    ARRAY_PUSH(cache->binaries, binary);
    return binary;
}

struct build *file_cache_build(struct file_cache *cache, const char *module,
                               const struct binary *binary, const char *id)
{
    ARRAY_EACH (known, cache->builds)
        if ((*known)->binary == binary && text_equals((*known)->id, id))
            return *known;

    struct build *build = NEW(struct build);
    build->binary = binary;
    build->id = string_copy(id);
    build->module = string_copy(module);
    string_table_init(&build->texts);
    struct module_identity identity = { build->module, build->id, binary ? binary->file : NULL };
    build->symbolizer =
        symbolizer_open(cache->finder, &identity, cache->progress, &build->warnings);
    ARRAY_PUSH(cache->builds, build);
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
                   (struct cached_frame){ keep_text(build, frame->function),
                                          keep_text(build, frame->file), frame->line });
    ARRAY_PUSH(build->answers, answer);
    return answer;
}
