#include "bypass.h"

#include "base/text.h"
#include "dynamic_symbols.h"

#define STARTS(...) ((const char *const[]){ __VA_ARGS__, NULL })

static bool is_allocator(const char *name)
{
    return span_starts_with_any(span_of(name), STARTS("libjemalloc", "libtcmalloc", "libmimalloc"));
}

static bool is_cxx_runtime(const char *name)
{
    return span_starts_with_any(span_of(name), STARTS("libstdc++", "libc++"));
}

static bool is_heaptrack(const char *name)
{
    return text_starts_with(name, "libheaptrack");
}

void bypass_add_module(struct bypass *bypass, const char *path)
{
    string_list_add(&bypass->modules, path);
    const char *name = text_base_name(ARRAY_LAST(bypass->modules));
    bypass->has_cxx_runtime |= is_cxx_runtime(name);
    if (is_heaptrack(name))
        bypass->heaptrack = ARRAY_LAST(bypass->modules);
    if (is_allocator(name) && !bypass->allocator) {
        bypass->allocator = name;
        bypass->replaces_new = !bypass->has_cxx_runtime;
    }
}

/* The runtime comes with the allocator or with heaptrack, whatever the program's language. */
static bool calls_allocator(const struct bypass *bypass, const char *path)
{
    const char *name = text_base_name(path);
    return !is_allocator(name) && !is_cxx_runtime(name) && !is_heaptrack(name) &&
           (dynamic_symbols_include(path, STARTS("mallocx", "tc_", "mi_new", "mi_zalloc"),
                                    IMPORTS) ||
            (bypass->replaces_new &&
             dynamic_symbols_include(path, STARTS("_Zn", "_ZNSt", "_ZSt"), IMPORTS)));
}

/* Which functions heaptrack hooks depends on its version, and on whether it was attached. */
static const char *find_unhooked(const char *program, const char *heaptrack)
{
    const char *const *const calls[] = {
        STARTS("aligned_alloc", "_ZnwmSt11align_val_t", "_ZnamSt11align_val_t"),
        STARTS("memalign"),
        STARTS("valloc"),
    };
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (dynamic_symbols_include(program, calls[i], IMPORTS) &&
            !dynamic_symbols_include(heaptrack, STARTS(calls[i][0]), ALL_SYMBOLS))
            return calls[i][0];
    return NULL;
}

char *bypass_describe(struct bypass *bypass)
{
    while (bypass->allocator && bypass->examined < bypass->modules.count) {
        const char *path = bypass->modules.items[bypass->examined++];
        if (calls_allocator(bypass, path))
            return string_format("what %s gets from %s by new, or by that library's own functions,",
                                 text_base_name(path), bypass->allocator);
    }
    if (!bypass->heaptrack)
        return NULL;

    const char *program = bypass->modules.items[0];
    const char *unhooked = find_unhooked(program, bypass->heaptrack);
    bypass->heaptrack = NULL;
    return unhooked ? string_format("what %s gets from %s", text_base_name(program), unhooked)
                    : NULL;
}
