/*
 * A wrapper's name says how it allocates and never what for. Without capitals and underscores it is
 *
 *     MANNER... VERB RESULT...               z try malloc usable, x strdup, safe calloc
 *     LIBRARY WORD... VERB WORD...           ngx palloc block, Py Mem Raw Malloc, g slice alloc 0
 *
 * where a WORD is a manner, a result or a part of an allocator. One unknown word makes the function
 * the user's: leak_malloc, alloc_node, ngx_alloc_chain_link.
 */
#include "model/names/names.h"
#include "model/names/runtime.h"

#include <ctype.h>
#include <string.h>

enum {
    LONGEST_NAME = 40
};

enum word_kind {
    WORD_VERB = 1,
    WORD_VAGUE_VERB = 2, /* counts only after a library's prefix */
    WORD_MANNER = 4,
    WORD_RESULT = 8,
    WORD_PART = 16,
    WORD_LIBRARY = 32,
};

/* Each word is followed by a space. */
static const struct vocabulary {
    enum word_kind kind;
    const char *words;
} vocabularies[] = {
    { WORD_VERB, "malloc calloc realloc zalloc valloc pvalloc memalign alignedalloc strdup strndup "
                 "memdup palloc pcalloc pnalloc repalloc pstrdup pnstrdup pmemalign " },
    { WORD_VAGUE_VERB, "alloc " },
    { WORD_MANNER, "x z e s k kv ck my try safe checked must posix aligned " },
    { WORD_RESULT, "0 2 64 n num x array usable internal impl zero aligned extended ordie orfail "
                   "ornull noabort notcache withflags " },
    { WORD_PART, "mem raw object debug db slice slab chunk block small large huge secure clear "
                 "default locked finish p pool shm " },
    { WORD_LIBRARY, "g ngx apr py sqlite3 crypto openssl pg memorycontext zend ruby objspace "
                    "perl rm redismodule valkey hi je mi tc av uv event xml curl sdl sds hdr " },
};

/* Those that follow no rule. */
static const char irregular_names[] =
    "tcnew allocsetalloc allocsetalloclarge allocsetallocfromnewblock allocsetrealloc "
    "perlsafesysmalloc perlsafesyscalloc perlsafesysrealloc dbmallocrawfinish pymallocalloc ";

/* A bit for the offset after each of the words that the name has at `from`. */
static uint64_t ends_of_words(const char *name, size_t from, const char *words)
{
    uint64_t ends = 0;
    for (size_t length; *words; words += length + 1) {
        length = strcspn(words, " ");
        if (strncmp(name + from, words, length) == 0)
            ends |= UINT64_C(1) << (from + length);
    }
    return ends;
}

/* From a set of offsets in the name to those that one word of these kinds leads to. */
static uint64_t after_word(const char *name, uint64_t starts, unsigned kinds)
{
    uint64_t ends = 0;
    for (; starts; starts &= starts - 1)
        for (size_t i = 0; i < COUNT_OF(vocabularies); i++)
            if (vocabularies[i].kind & kinds)
                ends |= ends_of_words(name, (size_t)__builtin_ctzll(starts), vocabularies[i].words);
    return ends;
}

/* Likewise for any number of words, or none. */
static uint64_t after_words(const char *name, uint64_t starts, unsigned kinds)
{
    uint64_t ends = starts;
    while ((starts = after_word(name, starts, kinds) & ~ends))
        ends |= starts;
    return ends;
}

static bool is_spelled_as_allocator(const char *name)
{
    const uint64_t start = 1;
    uint64_t plain = after_word(name, after_words(name, start, WORD_MANNER), WORD_VERB);
    plain = after_words(name, plain, WORD_RESULT);

    const unsigned any = WORD_MANNER | WORD_RESULT | WORD_PART;
    uint64_t prefixed = after_words(name, after_word(name, start, WORD_LIBRARY), any);
    prefixed = after_words(name, after_word(name, prefixed, WORD_VERB | WORD_VAGUE_VERB), any);

    return (plain | prefixed | ends_of_words(name, 0, irregular_names)) >> strlen(name) & 1;
}

/* What a compiler or linker appends: `zmalloc.part.0`, `malloc@plt`. */
static bool starts_suffix(struct span rest)
{
    static const char *const suffixes[] = {
        "@", ".isra.", ".part.", ".constprop.", ".cold", ".lto_priv.", ".llvm.", NULL,
    };
    return !isalnum((unsigned char)*rest.start) && span_starts_with_any(rest, suffixes);
}

bool name_says_allocate(const char *name)
{
    char letters[LONGEST_NAME + 1];
    size_t length = 0;
    for (struct span rest = name_bare(name); rest.length > 0 && !starts_suffix(rest);
         rest = span_skip(rest, 1)) {
        if (length == LONGEST_NAME)
            return false;
        if (*rest.start != '_')
            letters[length++] = (char)tolower((unsigned char)*rest.start);
    }
    letters[length] = '\0';

    bool has_verb = strstr(letters, "alloc") || strstr(letters, "dup") ||
                    strstr(letters, "memalign") || strstr(letters, "new");
    return has_verb && is_spelled_as_allocator(letters);
}

/* A public function often jumps to an inner one, and then is not on the stack itself. */
bool name_enters_allocator(const char *name)
{
    static const char *const prefixes[] = { "_rjem_", "je_", "tc_", "__libc_" };
    static const char *const inner_prefixes[] = { "operator new", "tcmalloc::", "TCMalloc",
                                                  "tc_new", NULL };
    static const char *const names[] = {
        "malloc",
        "calloc",
        "realloc",
        "memalign",
        "posix_memalign",
        "aligned_alloc",
        "valloc",
        "pvalloc",
        "mallocx",
        "rallocx",
        "xallocx",
        "malloc_default",
        "newImpl",
        "fallbackNewImpl",
        "fallback_impl",
        "imalloc",
        "imalloc_body",
        "do_rallocx",
        "irallocx_prof",
        "ixallocx_prof",
        "prof_alloc_prep",
        "prof_backtrace",
        "prof_backtrace_impl",
        "prof_tctx_create",
        "do_malloc",
        "DoSampledAllocation",
        NULL,
    };
    struct span bare = name_bare(name);
    span_take_prefix(&bare, "(anonymous namespace)::");
    if (span_starts_with_any(bare, inner_prefixes))
        return true;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        span_take_prefix(&bare, prefixes[i]);

    struct span word = { bare.start, 0 };
    while (word.length < bare.length && bare.start[word.length] != '<' &&
           !starts_suffix(span_skip(bare, word.length)))
        word.length++;
    return span_is_listed(word, names);
}
