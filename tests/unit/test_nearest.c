/* Suggestions for mistyped words. */
#include "support/random.h"
#include "support/test.h"

#include "base/nearest.h"

static const char *nearest_metric(const char *typed)
{
    static char names[][12] = { "leaked", "peak", "allocations", "allocated", "temporary" };
    char *items[] = { names[0], names[1], names[2], names[3], names[4] };
    const char *nearest = nearest_word(typed, &(string_list){ items, COUNT_OF(items), 0 });
    return nearest ? nearest : "nothing";
}

TEST(slips_and_other_forms_find_their_word)
{
    assert_string_equal(nearest_metric("paek"), "peak");
    assert_string_equal(nearest_metric("PEAK"), "peak");
    assert_string_equal(nearest_metric("leak"), "leaked");
    assert_string_equal(nearest_metric("alocations"), "allocations");
    assert_string_equal(nearest_metric("temp"), "temporary");
    assert_string_equal(nearest_metric("peak-bytes"), "peak");
    assert_string_equal(nearest_metric("cycles"), "nothing");
    assert_string_equal(nearest_metric("a"), "nothing");
    assert_string_equal(nearest_metric(""), "nothing");
}

/* NOLINTNEXTLINE(misc-no-recursion): the definition itself, on words of a few letters */
static size_t naive_distance(const char *left, const char *right)
{
    if (!*left || !*right)
        return strlen(left) + strlen(right);

    size_t ways[] = {
        naive_distance(left + 1, right + 1) + (*left != *right),
        naive_distance(left + 1, right) + 1,
        naive_distance(left, right + 1) + 1,
        left[0] == right[1] && left[1] == right[0] ? naive_distance(left + 2, right + 2) + 1
                                                   : SIZE_MAX,
    };
    return MIN(MIN(ways[0], ways[1]), MIN(ways[2], ways[3]));
}

TEST(the_distance_is_that_of_the_definition)
{
    struct random random = { 1 };
    for (int round = 0; round < 500; round++) {
        char *left = random_text(&random, "abc", 6);
        char *right = random_text(&random, "abc", 6);
        assert_equal(typing_distance(left, right), naive_distance(left, right));
        free(left);
        free(right);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slips_and_other_forms_find_their_word),
        cmocka_unit_test(the_distance_is_that_of_the_definition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
