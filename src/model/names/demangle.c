#include "model/names/names.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#ifdef HAVE_LIBIBERTY
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>
#include <setjmp.h>

enum {
    /* The demanglers recurse, and a few hundred bytes of back-references can expand without end. */
    SYMBOL_LIMIT = 16 * 1024,
    EXPANSION_LIMIT = 1024 * 1024,
};

struct expansion {
    struct text_stream name;
    size_t length;
    jmp_buf too_long;
};

typedef int demangler(const char *symbol, int options, demangle_callbackref collect, void *context);

static void collect(const char *piece, size_t length, void *context)
{
    struct expansion *expansion = context;
    expansion->length += length;
    if (expansion->length > EXPANSION_LIMIT)
        longjmp(expansion->too_long, 1);
    fwrite(piece, 1, length, expansion->name.out);
}

static bool expand(demangler *demangle, const char *symbol, struct expansion *expansion)
{
    if (setjmp(expansion->too_long) != 0)
        return false;
    return demangle(symbol, DMGL_PARAMS | DMGL_ANSI, collect, expansion) != 0;
}

static char *decode(const char *symbol)
{
    /* Rust's older symbols are valid C++ ones too, so Rust comes first. */
    static demangler *const demanglers[] = { rust_demangle_callback, cplus_demangle_v3_callback };
    for (size_t i = 0; i < COUNT_OF(demanglers) && strlen(symbol) <= SYMBOL_LIMIT; i++) {
        struct expansion expansion = { 0 };
        text_stream_open(&expansion.name);
        bool is_decoded = expand(demanglers[i], symbol, &expansion);
        char *name = text_stream_close(&expansion.name);
        if (is_decoded)
            return name;
        free(name);
    }
    return NULL;
}
#else
static char *decode(const char *symbol)
{
    (void)symbol;
    return NULL;
}
#endif

enum {
    RUST_HASH_LENGTH = sizeof "::h0123456789abcdef" - 1
};

static bool has_rust_hash(struct span name)
{
    if (name.length <= RUST_HASH_LENGTH)
        return false;
    const char *hash = name.start + name.length - RUST_HASH_LENGTH;
    return text_starts_with(hash, "::h") && strspn(hash + 3, "0123456789abcdef") >= 16;
}

/*
 * A C++ demangler leaves Rust's escapes in a name (`Option$LT$T$GT$::map::h85...`).
 * Mangling it again lets the Rust demangler finish the job.
 */
static char *decode_half_demangled_rust(struct span name)
{
    struct text_stream mangled;
    FILE *out = text_stream_open(&mangled);
    fputs("_ZN", out);
    for (struct span rest = name; rest.length > 0;) {
        const char *separator = memmem(rest.start, rest.length, "::", 2);
        size_t length = separator ? (size_t)(separator - rest.start) : rest.length;
        fprintf(out, "%zu%.*s", length, (int)length, rest.start);
        rest = span_skip(rest, length + 2);
    }
    fputc('E', out);

    char *symbol = text_stream_close(&mangled);
    char *readable = memchr(name.start, '<', name.length) ? NULL : decode(symbol);
    free(symbol);
    if (!readable)
        return string_copy_span(name.start, name.length - RUST_HASH_LENGTH);
    if (has_rust_hash(span_of(readable)))
        readable[strlen(readable) - RUST_HASH_LENGTH] = '\0';
    return readable;
}

char *name_demangle(const char *symbol)
{
    if (text_starts_with(symbol, "_Z") || text_starts_with(symbol, "_R"))
        return decode(symbol);

    /* Link-time optimisation adds a suffix that differs from build to build. */
    const char *suffix = strstr(symbol, " (.llvm.");
    struct span name = suffix ? span_between(symbol, suffix) : span_of(symbol);
    return has_rust_hash(name) ? decode_half_demangled_rust(name) : NULL;
}
