#include "function_pattern.h"

#include "base/memory.h"
#include "model/names/names.h"
#include "spelling.h"

#include <stdlib.h>
#include <string.h>

/* What Valgrind writes where it has no name. */
#define UNNAMED "???"
#define UNNAMED_INLINED "UnknownInlinedFun"
#define BELOW_MAIN "(below main)"

#define ANONYMOUS_NAMESPACE "12_GLOBAL__N_1"

static char *without_clone_suffix(const char *symbol)
{
    static const char *const suffixes[] = { ".part",     ".isra", ".constprop",  ".cold",
                                            ".lto_priv", ".llvm", ".localalias", ".__uniq" };
    for (const char *dot = symbol; (dot = strchr(dot + 1, '.'));)
        for (size_t i = 0; i < COUNT_OF(suffixes); i++)
            if (dot[-1] != '.' && text_starts_with(dot, suffixes[i]) &&
                strchr(".*", dot[strlen(suffixes[i])]))
                return span_copy(span_between(symbol, dot));
    return string_copy(symbol);
}

/*
 * A static function's symbol has an L before its name. That of a static template or operator
 * has no mark, so any may be one.
 */
static bool is_internal(const char *symbol, const char *name)
{
    struct span unqualified = spelling_unqualified(name);
    struct span identifier = spelling_identifier(unqualified);
    char *mark =
        string_format("L%zu%.*s", identifier.length, (int)identifier.length, identifier.start);
    bool is_static = strstr(symbol, mark) != NULL;
    free(mark);

    bool has_local_type = strstr(symbol, ANONYMOUS_NAMESPACE) || strstr(name, "{lambda") ||
                          strstr(name, "$_") || strstr(name, ")::") || strstr(name, "main::");
    return is_static || has_local_type || text_starts_with(symbol, "_ZZ") ||
           (identifier.length < unqualified.length && span_ends_with(unqualified, ">")) ||
           span_starts_with(name_bare(name), "operator") ||
           text_starts_with(name, "__static_initialization_");
}

static void demangle(struct function_pattern *pattern)
{
    char *name = name_demangle(pattern->original);
    if (!name)
        return;

    pattern->form = FORM_DEMANGLED;
    pattern->is_internal = is_internal(pattern->original, name);
    string_replace(&pattern->original, name);
    char *clone = name_demangle(pattern->whole);
    if (clone)
        string_replace(&pattern->whole, clone);
}

struct function_pattern function_pattern_parse(struct span text)
{
    struct function_pattern pattern = { .whole = span_copy(text) };
    pattern.whole[1 + strcspn(pattern.whole + 1, "@")] = '\0';
    pattern.original = without_clone_suffix(pattern.whole);
    if (!strpbrk(pattern.original, "*?"))
        demangle(&pattern);
    else if (text_starts_with(pattern.original, "_Z"))
        pattern.form = FORM_SYMBOL;
    return pattern;
}

void function_pattern_free(struct function_pattern *pattern)
{
    free(pattern->whole);
    free(pattern->original);
}

/* glibc's function has many symbols: `fopen` is `_IO_new_fopen`, and `clone` is also `clone3`. */
static struct span public_name(struct span name)
{
    static const char *const prefixes[] = { "__GI_", "_IO_new_", "_IO_", "__libc_", "__new_", "_" };
    static const char *const suffixes[] = { "_impl", "_2_1", "_internal", "64" };
    if (span_ends_with(name, "clone3"))
        name.length--;
    if (!span_starts_with(name, "_"))
        return name;

    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        while (span_take_prefix(&name, prefixes[i]))
            ;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        span_take_suffix(&name, suffixes[i]);
    return name;
}

/* `4load` is the first identifier in `_ZN4load*`. */
static struct span first_identifier(const char *symbol)
{
    char *start;
    size_t length = strtoul(symbol + strcspn(symbol, "0123456789*?"), &start, 10);
    if (text_starts_with(start, "_GLOBAL__N"))
        length = 0;
    return (struct span){ start, MIN(length, strcspn(start, "*?")) };
}

struct span function_pattern_needle(const struct function_pattern *pattern)
{
    const char *text = pattern->original;
    if (pattern->form == FORM_DEMANGLED)
        return spelling_identifier(spelling_unqualified(text));
    if (pattern->form == FORM_SYMBOL)
        return first_identifier(text);
    /* A leading wildcard may stand for `_ZN2db`, which no name has; Rust's closures vary. */
    if (strchr("*?{", text[0]) || strcmp(text, UNNAMED_INLINED) == 0 ||
        strcmp(text, BELOW_MAIN) == 0)
        return (struct span){ text, 0 };
    return public_name((struct span){ text, strcspn(text, "*?<") });
}

/* The pattern must name the function, or it would match C's names too, which are short as well. */
static bool symbol_matches_short_name(const char *pattern, const char *name)
{
    struct span identifier = spelling_identifier(span_of(name));
    char *mangled =
        string_format("%zu%.*s", identifier.length, (int)identifier.length, identifier.start);
    const char *own = strstr(pattern, mangled);
    bool matches =
        own && (own[-1] == 'L' || strstr(pattern, ANONYMOUS_NAMESPACE)) &&
        wildcard_matches(own + strlen(mangled) + (own[strlen(mangled)] == 'E'), UNKNOWN_STRETCH);
    free(mangled);
    return matches;
}

static bool is_short(const char *name)
{
    return spelling_unqualified(name).length == strlen(name);
}

static bool is_from_c_library(const char *module)
{
    const char *file = text_base_name(module);
    return text_starts_with(file, "libc.") || text_starts_with(file, "libc-") ||
           text_starts_with(file, "libpthread") || text_starts_with(file, "ld-");
}

static bool matches_alias(const char *pattern, const char *name, const char *module)
{
    if (strcmp(pattern, BELOW_MAIN) == 0)
        return text_starts_with(name, "__libc_start_") || strcmp(name, "_start") == 0 ||
               (!*name && is_from_c_library(module));

    if (text_starts_with(name, "__GI_"))
        name += strlen("__GI_");
    if (name[0] == '_' &&
        (wildcard_matches(pattern, name) || wildcard_matches(pattern, name + strspn(name, "_"))))
        return true;

    /* Valgrind's own traces name no module where they name a source file. */
    return *name && (!*module || is_from_c_library(module)) && !strchr(name, '(') &&
           spellings_agree(public_name(span_of(pattern)), public_name(span_of(name)));
}

/* Rust's spellings of a type differ too much to compare, and its older symbols have none. */
static bool matches_rust_name(struct span pattern, struct span unqualified)
{
    if (span_starts_with(pattern, "{closure#") && span_equals(unqualified, "{{closure}}"))
        return true;
    return spellings_agree(spelling_identifier(pattern), spelling_identifier(unqualified));
}

/* Valgrind gives a function its short name only where it is inlined. */
static bool matches_as_short_name(const char *pattern, const char *name, bool is_inlined)
{
    struct span unqualified = spelling_unqualified(name);
    if (span_ends_with(span_of(pattern), ">") && span_ends_with(unqualified, ">") &&
        spellings_agree(span_of(pattern), unqualified))
        return true;
    if (!is_inlined)
        return false;
    bool is_rust = unqualified.start != name && *span_end(unqualified) == '\0';
    if (is_rust && matches_rust_name(span_of(pattern), unqualified))
        return true;

    char *short_name = span_copy(unqualified);
    bool matches = wildcard_matches(pattern, short_name) ||
                   span_equals(spelling_identifier(unqualified), pattern) ||
                   strcmp(pattern, UNNAMED_INLINED) == 0;
    free(short_name);
    return matches;
}

bool function_pattern_matches(const struct function_pattern *pattern, const char *name,
                              const char *module, bool is_inlined)
{
    const char *text = pattern->original;
    if (pattern->form == FORM_DEMANGLED)
        return strcmp(text, name) == 0 || strcmp(pattern->whole, name) == 0 ||
               (pattern->is_internal && is_short(name) &&
                spellings_agree(spelling_unqualified(text), span_of(name)));

    if (wildcard_matches(text, *name ? name : UNNAMED) || wildcard_matches(pattern->whole, name))
        return true;
    if (pattern->form == FORM_SYMBOL)
        return is_short(name) ? symbol_matches_short_name(text, name)
                              : spelling_matches_symbol(text, name);
    return matches_alias(text, name, module) || matches_as_short_name(text, name, is_inlined) ||
           (text[0] == '*' && !is_short(name) && spelling_matches_symbol(text, name));
}
