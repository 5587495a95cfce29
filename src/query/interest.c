#include "query/interest.h"

#include "query/query.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

struct interest interest_copy(const struct interest *interest)
{
    struct interest copy = *interest;
    part_detach(query_options, QUERY_PART(shaping.interest), &copy);
    return copy;
}

void interest_free(struct interest *interest)
{
    part_free(query_options, QUERY_PART(shaping.interest), interest);
    *interest = (struct interest){ 0 };
}

bool interests_are_equal(const struct interest *left, const struct interest *right)
{
    return parts_are_equal(query_options, QUERY_PART(shaping.interest), left, right);
}

static bool sifts_both(const struct interest *interest)
{
    return interest->needs_finalizer || !name_list_is_empty(interest->types) ||
           !name_list_is_empty(interest->signatures);
}

bool interest_sifts_stacks(const struct interest *interest)
{
    return sifts_both(interest) || !name_list_is_empty(interest->functions);
}

bool interest_sifts_objects(const struct interest *interest)
{
    return sifts_both(interest) || !name_list_is_empty(interest->addresses);
}

bool interest_passes_type(const struct interest *interest, const char *name, bool is_finalizable)
{
    return (is_finalizable || !interest->needs_finalizer) &&
           name_list_passes(interest->types, name, interest->matches_case);
}

bool interest_passes_signature(const struct interest *interest, const char *signature)
{
    return !*signature || name_list_passes(interest->signatures, signature, interest->matches_case);
}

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

static bool parse_address(struct span text, uint64_t *address)
{
    bool is_decimal = span_starts_with(text, "@");
    bool is_marked_hex = span_starts_with(text, "0x") || span_starts_with(text, "0X");
    text = span_skip(text, is_marked_hex ? 2 : is_decimal);

    bool has_digit = false;
    *address = 0;
    for (size_t i = 0; i < text.length; i++) {
        int byte = tolower((unsigned char)text.start[i]);
        if (byte == '.')
            continue;
        if (!(is_decimal ? isdigit(byte) : isxdigit(byte)) ||
            __builtin_mul_overflow(*address, is_decimal ? 10 : 16, address) ||
            __builtin_add_overflow(*address, isdigit(byte) ? byte - '0' : byte - 'a' + 10, address))
            return false;
        has_digit = true;
    }
    return has_digit;
}

bool address_list_parse(const char *list, address_list *addresses, struct error *error)
{
    struct entry entry;
    while (next_entry(&list, &entry)) {
        uint64_t address;
        if (entry.is_exclusion)
            return error_set(error, "an address cannot be excluded; list those to keep");
        if (!parse_address(entry.prefix, &address))
            return error_set(error, "'%.*s' is no address: write hexadecimal, or an id as @123",
                             (int)MIN(entry.prefix.length, 100), entry.prefix.start);
        ARRAY_PUSH(*addresses, address);
    }
    return true;
}
