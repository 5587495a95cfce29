
#include "stack_places.h"

#include <string.h>

void pattern_free(struct pattern *pattern)
{
    ARRAY_EACH (element, pattern->elements)
        element_free(element);
    ARRAY_FREE(pattern->elements);
}

/* Memcheck wraps setenv, which in glibc jumps to this function and so leaves no frame. */
static bool ends_in_wrapper(const struct pattern *pattern)
{
    const struct element *last = &ARRAY_LAST(pattern->elements);
    return pattern->elements.count > 1 && text_equals(last->text, "setenv") &&
           text_equals(last[-1].text, "__add_to_environ");
}

static void parse_leak_kinds(struct span line, struct pattern *pattern)
{
    static const char *const words[] = { "definite", "indirect", "possible", "reachable" };
    pattern->has_leak_kinds = true;
    for (enum leak_kind kind = 0; kind < LEAK_KIND_COUNT; kind++)
        pattern->takes_kind[kind] = span_contains(line, words[kind]) || span_contains(line, "all");
}

bool pattern_parse(struct span text, struct pattern *pattern, struct error *error)
{
    *pattern = (struct pattern){ .end = 1 };
    while (text.length > 0) {
        struct span line;
        span_split(text, ';', &line, &text);
        if (span_starts_with(span_trim(line), LEAK_KINDS)) {
            parse_leak_kinds(line, pattern);
            continue;
        }
        if (pattern->elements.count == ELEMENT_LIMIT)
            return error_set(error,
                             "it has more frames than the limit of %d; the first few are enough",
                             ELEMENT_LIMIT);

        ARRAY_PUSH(pattern->elements, (struct element){ 0 });
        if (!element_parse(line, &ARRAY_LAST(pattern->elements), error))
            return false;
        if (ARRAY_LAST(pattern->elements).kind == ELEMENT_ANY_FRAMES)
            pattern->ellipses |= pattern->end;
        if (ends_in_wrapper(pattern))
            pattern->wrappers |= pattern->end;
        pattern->end <<= 1;
    }
    return pattern->ellipses != pattern->end - 1 ||
           (pattern->has_leak_kinds && pattern->ellipses) ||
           error_set(error, "it names no frame and would match everything");
}

bool stack_pattern_check(struct span text, struct error *error)
{
    struct pattern pattern;
    bool is_sound = pattern_parse(text, &pattern, error);
    pattern_free(&pattern);
    return is_sound;
}

size_t pattern_allocator_end(const struct pattern *pattern, size_t first)
{
    size_t end = first;
    for (; end < pattern->elements.count; end++) {
        const struct element *element = &pattern->elements.items[end];
        if (!element->allocators || (end > first && strchr("*?", element->text[0])))
            break;
    }
    return end;
}

size_t pattern_first_frame(const struct pattern *pattern)
{
    size_t first = 0;
    while (pattern->ellipses >> first & 1)
        first++;
    return first;
}

/* Whether it names where a program or a thread starts, which all their stacks share. */
static bool is_root(const struct element *element)
{
    static const char *const roots[] = {
        "main",         "(below main)", "_start", "__libc_start_main", "__libc_start_call_main",
        "start_thread", "clone",        "clone3"
    };
    for (size_t i = 0; element->kind == ELEMENT_FUNCTION && i < COUNT_OF(roots); i++)
        if (function_pattern_matches(&element->function, roots[i], "", false))
            return true;
    return false;
}

/* Whether the frames from a place on rule out any caller. `fun:main` does, `...;fun:main` not. */
static bool tells_callers_apart(const struct pattern *pattern, size_t place)
{
    for (; place < pattern->elements.count; place++) {
        const struct element *element = &pattern->elements.items[place];
        bool follows_ellipsis = (pattern->ellipses & (((place_set)1 << place) - 1)) != 0;
        if (element->kind != ELEMENT_ANY_FRAMES && !text_equals(element->text, "*") &&
            !(follows_ellipsis && is_root(element)))
            return true;
    }
    return false;
}

enum stack_distinction stack_pattern_distinction(struct span text, bool knows_leak_kinds)
{
    struct pattern pattern;
    struct error unused;
    pattern_parse(text, &pattern, &unused);
    size_t first = pattern_first_frame(&pattern);
    size_t callers = pattern_allocator_end(&pattern, first);

    enum stack_distinction distinction = BY_NOTHING;
    for (size_t place = first; place < callers; place++)
        if (pattern.elements.items[place].allocators != every_allocator)
            distinction = BY_ALLOCATOR;
    if (pattern.has_leak_kinds && !knows_leak_kinds)
        distinction = BY_LEAK_KIND;
    if (tells_callers_apart(&pattern, callers))
        distinction = BY_CALLERS;
    pattern_free(&pattern);
    return distinction;
}
