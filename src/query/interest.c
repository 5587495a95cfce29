/* The interest filter as a part of the query. */
#include "query/interest.h"

#include "query/query.h"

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
