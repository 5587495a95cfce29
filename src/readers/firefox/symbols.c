#include "symbols.h"

#include "parser.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

/* Strings are named by their index in the file's own table. */
struct symbol_frame {
    uint64_t function;
    uint64_t file;
    uint64_t line;
};

struct symbol {
    uint64_t name;
    ARRAY(struct symbol_frame) frames;
};

struct symbol_library {
    text_id name;
    text_id id;
    ARRAY(struct symbol) symbols;
    struct id_map symbol_of_address;
};

struct symbols {
    const struct profile *profile;
    id_list strings;
    ARRAY(struct symbol_library) libraries;
    struct id_map library_of_identity;
};

#define NOT_GIVEN UINT64_MAX

static void parse_frame(struct parser *parser, void *target)
{
    static const struct field fields[] = {
        { "function", offsetof(struct symbol_frame, function), .parse = parse_address },
        { "file", offsetof(struct symbol_frame, file), .parse = parse_address },
        { "line", offsetof(struct symbol_frame, line), .parse = parse_address },
        { 0 },
    };
    struct symbol *symbol = target;
    struct symbol_frame frame = { .function = NOT_GIVEN, .file = NOT_GIVEN };
    parse_object(parser, fields, &frame);
    ARRAY_PUSH(symbol->frames, frame);
}

static void parse_symbol(struct parser *parser, void *target)
{
    static const struct field fields[] = {
        { "symbol", offsetof(struct symbol, name), .parse = parse_address },
        { "frames", 0, .each = parse_frame },
        { 0 },
    };
    struct symbol_library *library = target;
    struct symbol symbol = { .name = NOT_GIVEN };
    parse_object(parser, fields, &symbol);
    if (symbol.frames.count == 0)
        ARRAY_PUSH(symbol.frames, (struct symbol_frame){ symbol.name, NOT_GIVEN, 0 });
    ARRAY_PUSH(library->symbols, symbol);
}

static void parse_known_address(struct parser *parser, void *map)
{
    struct column pair = { 0 };
    parse_column(parser, &pair);
    id_map_set(map, column_index(&pair, 0), column_index(&pair, 1));
    column_free(&pair);
}

/* The profile spells an id in upper case with an age after it, and this file as a UUID. */
static uint64_t identity_of(const struct profile *profile, text_id name, text_id id)
{
    enum {
        ID_DIGITS = 32
    };
    uint64_t hash = hash_mix(0, name);
    int digits = 0;
    for (const char *next = profile_text(profile, id); *next && digits < ID_DIGITS; next++) {
        if (*next != '-') {
            hash = hash_mix(hash, (uint64_t)tolower((unsigned char)*next));
            digits++;
        }
    }
    return hash;
}

static void parse_library(struct parser *parser, void *target)
{
    static const struct field fields[] = {
        { "debug_name", offsetof(struct symbol_library, name), .parse = parse_text },
        { "debug_id", offsetof(struct symbol_library, id), .parse = parse_text },
        { "symbol_table", 0, .each = parse_symbol },
        { "known_addresses", offsetof(struct symbol_library, symbol_of_address),
          .each = parse_known_address },
        { 0 },
    };
    struct symbols *symbols = target;
    struct symbol_library library = { 0 };
    parse_object(parser, fields, &library);
    id_map_set(&symbols->library_of_identity,
               identity_of(parser->profile, library.name, library.id),
               (uint32_t)symbols->libraries.count);
    ARRAY_PUSH(symbols->libraries, library);
}

static bool read_file(struct symbols *symbols, struct profile *profile, const char *path,
                      struct progress *progress, struct error *error)
{
    static const struct field fields[] = {
        { "string_table", offsetof(struct symbols, strings), .parse = parse_texts },
        { "data", 0, .each = parse_library },
        { 0 },
    };
    struct input input;
    if (!input_open(&input, path, progress, error))
        return false;

    struct parser parser = { .json = json_reader_open(&input), .profile = profile };
    parse_object(&parser, fields, symbols);
    bool is_read = json_reader_close(parser.json, error) && input_check(&input, error) &&
                   (!input.has_partial_line || error_set(error, "it is cut off"));
    input_close(&input);
    return is_read;
}

/* samply puts the suffix in place of the last extension; unpacking the profile drops that one. */
static char *find_file(const char *profile_path)
{
    const char *extension = strrchr(text_base_name(profile_path), '.');
    size_t whole = strlen(profile_path);
    const size_t stems[] = { extension ? whole - strlen(extension) : whole, whole };
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        char *path = string_format("%.*s.syms.json", (int)stems[i], profile_path);
        struct stat status;
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
            return path;
        free(path);
    }
    return NULL;
}

struct symbols *symbols_load(struct profile *profile, struct builder *builder)
{
    char *path = find_file(builder_recording(builder)->path);
    if (!path)
        return NULL;

    struct symbols *symbols = NEW(struct symbols);
    symbols->profile = profile;
    struct error error;
    if (!read_file(symbols, profile, path, builder_progress(builder), &error)) {
        builder_warn(builder, "the symbols in %s are not used: %s", path, error.message);
        symbols_free(symbols);
        symbols = NULL;
    }
    free(path);
    return symbols;
}

void symbols_free(struct symbols *symbols)
{
    if (!symbols)
        return;
    ARRAY_EACH (library, symbols->libraries) {
        ARRAY_EACH (symbol, library->symbols)
            ARRAY_FREE(symbol->frames);
        ARRAY_FREE(library->symbols);
        id_map_free(&library->symbol_of_address);
    }
    ARRAY_FREE(symbols->libraries);
    ARRAY_FREE(symbols->strings);
    id_map_free(&symbols->library_of_identity);
    free(symbols);
}

static struct span string_at(const struct symbols *symbols, uint64_t index)
{
    text_id text = index < symbols->strings.count ? symbols->strings.items[index] : NO_STRING;
    return span_of(profile_text(symbols->profile, text));
}

void symbols_find(const struct symbols *symbols, const struct library *library, uint64_t address,
                  named_frames *frames)
{
    text_id name = library->debug_name != NO_STRING ? library->debug_name : library->name;
    uint32_t index = id_map_get(&symbols->library_of_identity,
                                identity_of(symbols->profile, name, library->debug_id));
    if (index == NO_ID)
        return;
    const struct symbol_library *found = &symbols->libraries.items[index];
    index = id_map_get(&found->symbol_of_address, address);
    if (index >= found->symbols.count)
        return;

    const struct symbol *symbol = &found->symbols.items[index];
    ARRAY_EACH (frame, symbol->frames) {
        uint64_t function = frame->function != NOT_GIVEN ? frame->function : symbol->name;
        ARRAY_PUSH(*frames, (struct named_frame){
                                .name = string_at(symbols, function),
                                .file = string_at(symbols, frame->file),
                                .line = frame->line <= UINT32_MAX ? (uint32_t)frame->line : 0,
                            });
    }
}
