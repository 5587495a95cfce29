#include "bypass.h"

#include "base/text.h"
#include "dynamic_symbols.h"

static bool is_allocator(const char *name)
{
    static const char *const allocators[] = { "libjemalloc", "libtcmalloc", "libmimalloc", NULL };
    return span_starts_with_any(span_of(name), allocators);
}

/* These are loaded with the allocator or with heaptrack, whatever the program's language. */
static bool is_bystander(const char *name)
{
    static const char *const bystanders[] = { "libstdc++", "libc++", "libheaptrack", NULL };
    return is_allocator(name) || span_starts_with_any(span_of(name), bystanders);
}

void bypass_add_module(struct bypass *bypass, const char *path)
{
    string_list_add(&bypass->modules, path);
    const char *name = text_base_name(ARRAY_LAST(bypass->modules));
    if (is_allocator(name))
        bypass->allocator = name;
}

const char *bypass_find_caller(struct bypass *bypass)
{
    static const char *const unseen[] = { "_Znwm",   "_Znam",     "_Znwj",  "_Znaj",
                                          "mallocx", "tc_malloc", "tc_new", NULL };
    while (bypass->allocator && bypass->examined < bypass->modules.count) {
        const char *path = bypass->modules.items[bypass->examined++];
        if (!is_bystander(text_base_name(path)) && dynamic_symbols_include(path, unseen))
            return text_base_name(path);
    }
    return NULL;
}
