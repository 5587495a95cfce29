#include "model/names/runtime.h"

#include "model/names/names.h"

#include <string.h>

/* Each list ends with NULL. */
static const char *const module_prefixes[] = {
    "libc.so",      "libc-2.",       "libc.musl",  "ld-linux",    "ld-musl",     "ld-2.",
    "libm.so",      "libpthread",    "libdl.so",   "libdl-2.",    "libstdc++",   "libc++.",
    "libc++abi",    "libgcc_s",      "libstd-",    "libjemalloc", "libtcmalloc", "libmimalloc",
    "libtbbmalloc", "libheaptrack_", "vgpreload_", "libasan",     NULL,
};

static const char *const name_prefixes[] = {
    "std::",       "__gnu_cxx::", "__cxxabiv1::",   "operator new", "core::", "alloc::",
    "hashbrown::", "dhat::Alloc", "__rustc",        "__rust_",      "__rdl_", "__rg_",
    "__libc_",     "__GI_",       "__interceptor_", "tcmalloc::",   "_rjem_", NULL,
};

/* Inlined frames often have a bare name, such as `allocate`, and only their file tells. */
static const char *const source_directories[] = {
    "/include/c++/",     "/library/core/src/", "/library/alloc/src/",
    "/library/std/src/", "/rust/deps/",        NULL,
};

/* Valgrind leaves out the directory. These are libstdc++'s, less names that a program may use too.
 */
static const char *const bare_file_prefixes[] = {
    "new_allocator.h",
    "alloc_traits.h",
    "allocated_ptr.h",
    "stl_algo",
    "stl_bvector.h",
    "stl_construct.h",
    "stl_deque.h",
    "stl_list.h",
    "stl_map.h",
    "stl_multi",
    "stl_pair.h",
    "stl_queue.h",
    "stl_set.h",
    "stl_stack.h",
    "stl_tree.h",
    "stl_uninitialized.h",
    "stl_vector.h",
    "vector.tcc",
    "deque.tcc",
    "list.tcc",
    "basic_string.",
    "char_traits.h",
    "hashtable_policy.h",
    "unordered_map.h",
    "unordered_set.h",
    "shared_ptr.h",
    "shared_ptr_base.h",
    "unique_ptr.h",
    "std_function.h",
    "std_thread.h",
    NULL,
};

/* Rust's built-in types, whose methods live in the standard library: `<[T]>::to_vec`. */
static const char *const primitive_prefixes[] = {
    "[",      "(",    "str>", "str ", "T ",   "I ",    "F ",     "bool ",
    "char ",  "f32 ", "f64 ", "u8 ",  "u16 ", "u32 ",  "u64 ",   "u128 ",
    "usize ", "i8 ",  "i16 ", "i32 ", "i64 ", "i128 ", "isize ", NULL,
};

static bool starts_with_any(const char *text, const char *const *prefixes)
{
    return span_starts_with_any(span_of(text), prefixes);
}

/* `<Type as Trait>::f` belongs to whoever owns the type or, for a built-in type, the trait. */
static bool is_runtime_implementation(const char *name)
{
    const char *type = name + strspn(name, "<&*");
    if (text_starts_with(type, "mut "))
        type += strlen("mut ");
    if (text_starts_with(type, "dyn "))
        type += strlen("dyn ");
    if (!starts_with_any(type, primitive_prefixes))
        return starts_with_any(type, name_prefixes);

    const char *trait = strstr(type, " as ");
    return !trait || starts_with_any(trait + strlen(" as "), name_prefixes);
}

static bool is_runtime_name(const char *name)
{
    if (name[0] == '<')
        return is_runtime_implementation(name);

    return name_says_allocate(name) || starts_with_any(name_bare(name).start, name_prefixes);
}

bool module_is_runtime(const char *path)
{
    return starts_with_any(text_base_name(path), module_prefixes);
}

bool function_is_runtime(const struct trace *trace, const struct frame *frame)
{
    const struct function *function = &trace->functions.items[frame->function];
    if (module_is_runtime(trace_text(trace, function->module)))
        return true;

    /* Rust's own files have relative paths unless their code was inlined into the user's. */
    const char *file = trace_text(trace, frame->file);
    for (const char *const *directory = source_directories; *directory; directory++)
        if (strstr(file, *directory) || text_starts_with(file, *directory + 1))
            return true;

    /* Programs have a hashtable.h too, but few have templates or reserved names in it. */
    const char *name = trace_text(trace, function->name);
    return starts_with_any(file, bare_file_prefixes) || is_runtime_name(name) ||
           (text_equals(file, "hashtable.h") && (name[0] == '_' || strchr(name, '<')));
}

bool metric_is_of_memory(const struct metric *metric)
{
    static const char *const sums_over_blocks[] = {
        "alloc", "frees", "temporary", "lifetime", "objects", "growths", "copies", NULL,
    };
    return metric->kind != METRIC_SUM || unit_is_bytes(&metric->unit) ||
           starts_with_any(metric->name, sums_over_blocks);
}
