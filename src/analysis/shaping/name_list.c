#include "analysis/interest.h"

#include "base/text.h"

#include <string.h>
#include <strings.h>

struct entry {
    struct span prefix;
    bool is_exclusion;
};

/* Skips empty entries. */
static bool next_entry(const char **list, struct entry *entry)
{
    while (*list && **list) {
        size_t length = strcspn(*list, ";");
        struct span text = span_trim((struct span){ *list, length });
        *list += length + ((*list)[length] == ';');

        entry->is_exclusion = span_starts_with(text, "~") || span_starts_with(text, "!");
        entry->prefix = span_trim(span_skip(text, entry->is_exclusion));
        if (entry->prefix.length > 0)
            return true;
    }
    return false;
}

bool name_list_is_empty(const char *list)
{
    struct entry entry;
    return !next_entry(&list, &entry);
}

static bool has_prefix(const char *name, struct span prefix, bool matches_case)
{
    return (matches_case ? strncmp : strncasecmp)(name, prefix.start, prefix.length) == 0;
}

bool name_list_passes(const char *list, const char *name, bool matches_case)
{
    struct entry entry;
    if (!next_entry(&list, &entry))
        return true;

    bool passes = entry.is_exclusion;
    do {
        /* Rust writes a method of `a::B` as `<a::B>::f`. */
        if (has_prefix(name, entry.prefix, matches_case) ||
            (name[0] == '<' && has_prefix(name + 1, entry.prefix, matches_case)))
            passes = !entry.is_exclusion;
    } while (next_entry(&list, &entry));
    return passes;
}
