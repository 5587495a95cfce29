#include "stack_element.h"

#include "model/names.h"

#include <string.h>

/* What Valgrind writes where it has no name. */
#define UNNAMED "???"
#define UNNAMED_INLINED "UnknownInlinedFun"
#define BELOW_MAIN "(below main)"

static const char *const allocators[] = {
    "malloc",        "calloc", "realloc", "reallocarray", "memalign", "posix_memalign",
    "aligned_alloc", "valloc", "_Znwm",   "_Znam",        "_Znwj",    "_Znaj",
};

/* Only `*` and `?` are special: fnmatch would take `[vdso]` for one letter. */
static bool wildcard_matches(const char *pattern, const char *text)
{
    const char *after_star = NULL;
    const char *retry = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (*pattern == '?' || *pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

bool name_is_allocator(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(allocators); i++)
        if (strcmp(name, allocators[i]) == 0)
            return true;
    return text_starts_with(name, "operator new");
}

static bool matches_allocator(const struct element *element)
{
    if (element->kind == ELEMENT_OBJECT)
        return strstr(element->text, "vgpreload") || strcmp(element->text, "*") == 0;
    if (element->kind == ELEMENT_SOURCE)
        return wildcard_matches(element->text, "vg_replace_malloc.c");

    for (size_t i = 0; i < COUNT_OF(allocators); i++)
        if (wildcard_matches(element->text, allocators[i]))
            return true;
    return text_starts_with(element->text, "_Znw") || text_starts_with(element->text, "_Zna") ||
           name_is_allocator(element->text);
}

static void prepare_function(struct element *element)
{
    element->text[strcspn(element->text, "@")] = '\0';
    char *demangled = strpbrk(element->text, "*?") ? NULL : name_demangle(element->text);
    element->is_literal = demangled != NULL;
    if (demangled)
        string_replace(&element->text, demangled);
}

static void prepare_source(struct element *element)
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
            prepare_source(element);
        element->is_allocator = matches_allocator(element);
        if (kind == ELEMENT_FUNCTION)
            prepare_function(element);
        return true;
    }
    return error_set(error, "'%.*s' is no frame; write fun:NAME, obj:PATH, src:FILE or ...",
                     (int)MIN(line.length, 100), line.start);
}

bool stack_element_is_hopeless(struct span line)
{
    struct element element;
    struct error ignored;
    bool is_hopeless =
        element_parse(line, &element, &ignored) && element.kind == ELEMENT_FUNCTION &&
        !element.is_allocator &&
        (text_starts_with(element.text, "_Z") || text_starts_with(element.text, "_R")) &&
        strpbrk(element.text, "*?");
    free(element.text);
    return is_hopeless;
}

bool element_may_match(const struct element *element, const struct trace *trace)
{
    if (element->kind == ELEMENT_ANY_FRAMES || element->is_allocator ||
        strcmp(element->text, UNNAMED_INLINED) == 0 || strcmp(element->text, BELOW_MAIN) == 0)
        return true;

    const char *literal = element->text + strspn(element->text, "*?");
    struct span needle = { literal, strcspn(literal, "*?") };
    return needle.length == 0 || string_table_search(&trace->strings, NO_STRING, needle) != NO_ID;
}

/* Valgrind's `strdup` is our `__GI___strdup`, and its `f` our inlined `a::f(int)`. */
static bool matches_other_name(const char *pattern, const char *name, bool is_inlined)
{
    if (text_starts_with(name, "__GI_"))
        name += strlen("__GI_");
    if (name[0] == '_')
        return wildcard_matches(pattern, name) ||
               wildcard_matches(pattern, name + strspn(name, "_")) ||
               (text_starts_with(name, "__libc_start_") && strcmp(pattern, BELOW_MAIN) == 0);
    if (!is_inlined)
        return wildcard_matches(pattern, name);

    struct span bare = name_bare(name);
    struct span class = name_class(name);
    if (class.length < bare.length)
        bare = span_skip(bare, class.length + strlen("::"));
    char *unqualified = span_copy(bare);
    bool matches = wildcard_matches(pattern, unqualified);
    free(unqualified);
    return matches;
}

bool element_matches(const struct element *element, const struct trace *trace,
                     const struct frame *frame, bool is_inlined)
{
    const struct function *function = &trace->functions.items[frame->function];
    if (element->kind == ELEMENT_OBJECT)
        return wildcard_matches(element->text, trace_text(trace, function->module));

    if (element->kind == ELEMENT_SOURCE) {
        const char *file = trace_text(trace, frame->file);
        return (element->line == 0 || element->line == frame->line) &&
               (wildcard_matches(element->text, text_base_name(file)) ||
                wildcard_matches(element->text, file));
    }

    const char *name = function->name != NO_STRING ? trace_text(trace, function->name) : UNNAMED;
    if (element->is_literal)
        return strcmp(element->text, name) == 0;
    return wildcard_matches(element->text, name) ||
           matches_other_name(element->text, name, is_inlined) ||
           (is_inlined && strcmp(element->text, UNNAMED_INLINED) == 0);
}
