/* The interest filter as a part of the query. */
#include "query/interest.h"

#include "base/text.h"

struct interest interest_copy(const struct interest *interest)
{
    struct interest copy = *interest;
    copy.functions = string_copy(interest->functions);
    copy.types = string_copy(interest->types);
    copy.signatures = string_copy(interest->signatures);
    copy.addresses = string_copy(interest->addresses);
    return copy;
}

void interest_free(struct interest *interest)
{
    free(interest->functions);
    free(interest->types);
    free(interest->signatures);
    free(interest->addresses);
    *interest = (struct interest){ 0 };
}

bool interests_are_equal(const struct interest *left, const struct interest *right)
{
    return text_equals(left->functions, right->functions) &&
           text_equals(left->types, right->types) &&
           text_equals(left->signatures, right->signatures) &&
           text_equals(left->addresses, right->addresses) &&
           left->needs_finalizer == right->needs_finalizer &&
           left->hides_callers == right->hides_callers &&
           left->hides_callees == right->hides_callees && left->matches_case == right->matches_case;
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

static void write_list(FILE *out, const char *option, const char *list)
{
    if (!list)
        return;
    fprintf(out, " --%s ", option);
    text_write_shell_word(out, list);
}

void interest_write_options(const struct interest *interest, FILE *out)
{
    write_list(out, "match", interest->functions);
    write_list(out, "types", interest->types);
    write_list(out, "signatures", interest->signatures);
    write_list(out, "addresses", interest->addresses);
    fputs(interest->needs_finalizer ? " --finalizable" : "", out);
    fputs(interest->hides_callers ? " --no-callers" : "", out);
    fputs(interest->hides_callees ? " --no-callees" : "", out);
    fputs(interest->matches_case ? " --match-case" : "", out);
}

static void describe_list(string_list *parts, const char *word, const char *list)
{
    if (list)
        string_list_format(parts, "%s %s", word, list);
}

char *interest_describe(const struct interest *interest)
{
    string_list parts = { 0 };
    describe_list(&parts, "match", interest->functions);
    describe_list(&parts, "types", interest->types);
    describe_list(&parts, "signatures", interest->signatures);
    describe_list(&parts, "addresses", interest->addresses);
    if (interest->needs_finalizer)
        string_list_add(&parts, "finalizable");
    if (parts.count == 0)
        return NULL;

    if (interest->hides_callers)
        string_list_add(&parts, "no callers");
    if (interest->hides_callees)
        string_list_add(&parts, "no callees");
    char *text = string_list_join(&parts, ", ");
    string_list_free(&parts);
    return text;
}
