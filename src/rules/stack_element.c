#include "stack_places.h"

#include "spelling.h"

#include <string.h>

static allocator_set matched_allocators(const struct element *element)
{
    if (element->kind == ELEMENT_FUNCTION)
        return allocators_matching(element->text);

    bool names_valgrind =
        element->kind == ELEMENT_SOURCE
            ? wildcard_matches(element->text, "vg_replace_malloc.c")
            : strstr(element->text, "vgpreload") || text_equals(element->text, "*");
    return names_valgrind ? every_allocator : 0;
}

static void split_off_line(struct element *element)
{
    char *colon = strrchr(element->text, ':');
    if (colon && colon[1] && colon[1 + strspn(colon + 1, "0123456789")] == '\0') {
        element->line = (uint32_t)strtoul(colon + 1, NULL, 10);
        *colon = '\0';
    }
}

bool element_parse(struct span line, struct element *element, struct error *error)
{
    static const char *const prefixes[] = {
        [ELEMENT_FUNCTION] = "fun:", [ELEMENT_OBJECT] = "obj:", [ELEMENT_SOURCE] = "src:"
    };
    line = span_trim(line);
    *element = (struct element){ .kind = ELEMENT_ANY_FRAMES };
    if (span_equals(line, "..."))
        return true;

    for (enum element_kind kind = ELEMENT_FUNCTION; kind <= ELEMENT_SOURCE; kind++) {
        struct span text = span_trim(span_skip(line, strlen(prefixes[kind])));
        if (!span_starts_with(line, prefixes[kind]) || text.length == 0)
            continue;

        element->kind = kind;
        element->text = span_copy(text);
        if (kind == ELEMENT_SOURCE)
            split_off_line(element);
        if (kind == ELEMENT_FUNCTION)
            element->function = function_pattern_parse(text);
        element->allocators = matched_allocators(element);
        return true;
    }
    return error_set(error, "'%.*s' is no frame; write fun:NAME, obj:PATH, src:FILE or ...",
                     (int)MIN(line.length, 100), line.start);
}

void element_free(struct element *element)
{
    free(element->text);
    function_pattern_free(&element->function);
}

bool element_may_match(const struct element *element, const struct trace *trace)
{
    if (element->kind == ELEMENT_ANY_FRAMES || element->kind == ELEMENT_OBJECT ||
        element->allocators)
        return true;

    const char *literal = element->text + strspn(element->text, "*?");
    struct span needle = element->kind == ELEMENT_FUNCTION
                             ? function_pattern_needle(&element->function)
                             : (struct span){ literal, strcspn(literal, "*?") };
    return needle.length == 0 || string_table_search(&trace->strings, NO_STRING, needle) != NO_ID;
}

/* `/lib` is `/usr/lib`, and `libz.so.1` is `libz.so.1.2.13`, even for another machine's trace. */
static bool matches_usual_link(const char *pattern, const char *module)
{
    const char *version = strstr(text_base_name(module), ".so");
    const char *wanted = strstr(text_base_name(pattern), ".so");
    struct span kept = span_of(pattern);
    if (version && wanted && text_starts_with(wanted, version) && wanted[strlen(version)] == '.')
        kept = span_between(pattern, wanted + strlen(version));

    char *shortened = span_copy(kept);
    char *in_usr = string_format("%s%s", text_starts_with(module, "/lib") ? "/usr" : "", module);
    bool matches = wildcard_matches(shortened, module) || wildcard_matches(shortened, in_usr);
    free(in_usr);
    free(shortened);
    return matches;
}

/* Valgrind has a module's path with links followed, and heaptrack as it was loaded. */
static bool matches_module(const char *pattern, const char *module)
{
    if (wildcard_matches(pattern, module) || matches_usual_link(pattern, module))
        return true;

    char *target = module[0] == '/' ? realpath(module, NULL) : NULL;
    bool matches = target && wildcard_matches(pattern, target);
    free(target);
    return matches;
}

static bool matches_source(const struct element *element, const char *file, uint32_t line)
{
    return (element->line == 0 || element->line == line) &&
           (wildcard_matches(element->text, text_base_name(file)) ||
            wildcard_matches(element->text, file));
}

struct frame_matching {
    const struct element *element;
    const struct trace *trace;
    struct span needle;
    struct id_map known; /* whether it matches, by module or else by function and inlining */
};

static bool matches_frame(struct frame_matching *matching, const struct frame *frame,
                          bool is_inlined)
{
    const struct element *element = matching->element;
    const struct trace *trace = matching->trace;
    if (element->kind == ELEMENT_SOURCE)
        return matches_source(element, trace_text(trace, frame->file), frame->line);

    const struct function *function = &trace->functions.items[frame->function];
    const char *name = trace_text(trace, function->name);
    bool is_object = element->kind == ELEMENT_OBJECT;
    if (!is_object && !memmem(name, strlen(name), matching->needle.start, matching->needle.length))
        return false;

    uint64_t key = is_object ? function->module : (uint64_t)frame->function << 1 | is_inlined;
    uint32_t matches = id_map_get(&matching->known, key);
    if (matches == NO_ID) {
        const char *module = trace_text(trace, function->module);
        matches = is_object
                      ? matches_module(element->text, module)
                      : function_pattern_matches(&element->function, name, module, is_inlined);
        id_map_set(&matching->known, key, matches);
    }
    return matches;
}

bool *element_match_frames(const struct element *element, const struct trace *trace)
{
    bool *matches = NEW_ARRAY(bool, trace->frames.count);
    if (element->kind == ELEMENT_ANY_FRAMES)
        return matches;

    struct frame_matching matching = { .element = element, .trace = trace, .needle = span_of("") };
    if (element->kind == ELEMENT_FUNCTION)
        matching.needle = function_pattern_needle(&element->function);
    ARRAY_EACH (location, trace->locations) {
        for (uint32_t i = 0; i < location->frame_count; i++) {
            uint32_t frame = location->first_frame + i;
            matches[frame] = matches_frame(&matching, &trace->frames.items[frame],
                                           i + 1 < location->frame_count);
        }
    }
    id_map_free(&matching.known);
    return matches;
}
