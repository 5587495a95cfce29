/* Tables, units, text and regular expressions. */
#include "base/id_set.h"
#include "base/regex.h"
#include "base/units.h"
#include "model/counters/counter.h"
#include "model/string_table.h"
#include "support/random.h"
#include "support/test.h"

TEST(a_map_agrees_with_an_array)
{
    enum {
        KEYS = 3000
    };
    struct random random = { 1 };
    struct id_map map = { 0 };
    uint32_t *expected = id_array_new(KEYS);
    for (uint32_t step = 0; step < 4 * KEYS; step++) {
        uint64_t key = random_below(&random, KEYS);
        assert_equal(id_map_get(&map, key << 40), expected[key]);
        id_map_set(&map, key << 40, step);
        expected[key] = step;
    }
    free(expected);
    id_map_free(&map);
}

TEST(a_set_agrees_with_an_array)
{
    struct random random = { 9 };
    int64_t amounts[200];
    for (uint32_t count = 0; count < COUNT_OF(amounts); count++) {
        for (uint32_t id = 0; id < COUNT_OF(amounts); id++)
            amounts[id] = id != count && random_one_in(&random, 1 + count % 70) ? -1 : 0;
        struct id_set set = id_set_of_nonzero(amounts, count);
        struct id_walk walk = { .set = set };
        for (uint32_t id = 0; id < count; id++) {
            assert_equal(id_set_has(set, id), amounts[id] != 0);
            assert_true(amounts[id] == 0 || (id_walk_next(&walk) && walk.id == id));
        }
        assert_false(id_walk_next(&walk));

        struct id_set longer = id_set_of_nonzero(amounts, COUNT_OF(amounts));
        uint32_t added = random_below(&random, count + 1);
        id_set_add(longer, added);
        assert_equal(id_sets_agree(set, longer), added == count || amounts[added] != 0);
        free(longer.words);
        free(set.words);
    }
}

TEST(a_probe_finds_every_id_of_one_hash)
{
    struct id_table table = { 0 };
    for (uint32_t id = 0; id < 100; id++)
        id_table_insert(&table, UINT32_MAX - id % 2, id);

    size_t found = 0;
    for (struct id_probe probe = id_table_probe(&table, UINT32_MAX); id_probe_next(&probe); found++)
        assert_equal(probe.id % 2, 0);
    assert_equal(found, 50);
    id_table_free(&table);
}

TEST(strings_are_stored_once_and_found_by_their_parts)
{
    struct random random = { 2 };
    struct string_table table;
    string_table_init(&table);
    for (int round = 0; round < 500; round++) {
        char *text = random_text(&random, "abc", 9);
        string_id id = string_table_intern(&table, span_of(text));
        string_table_intern(&table, span_skip(span_of(string_table_text(&table, id)), 1));
        assert_string_equal(string_table_text(&table, id), text);
        assert_equal(string_table_intern(&table, span_of(text)), id);

        string_id first = random_below(&random, id + 1);
        string_id expected = first;
        while (!strstr(string_table_text(&table, expected), text))
            expected++;
        assert_equal(string_table_search(&table, first, span_of(text)), expected);
        free(text);
    }
    string_table_free(&table);
}

TEST(amounts_have_three_digits)
{
    static const struct {
        const struct unit *unit;
        int64_t amount;
        const char *text;
    } examples[] = {
        { &UNIT_BYTES, 0, "0 B" },
        { &UNIT_BYTES, 999, "999 B" },
        { &UNIT_BYTES, 1000, "1.00 kB" },
        { &UNIT_BYTES, 9996, "10.0 kB" },
        { &UNIT_BYTES, 999500, "1.00 MB" },
        { &UNIT_BYTES, -3437730, "-3.44 MB" },
        { &UNIT_BYTES, INT64_MAX, "9.22 EB" },
        { &UNIT_COUNT, 999999, "999,999" },
        { &UNIT_COUNT, 1000000, "1.00 M" },
        { &UNIT_NANOSECONDS, 0, "0 s" },
        { &UNIT_NANOSECONDS, 1420000000, "1.42 s" },
        { &UNIT_NANOSECONDS, 900 * NANOSECONDS_PER_SECOND, "15.0 min" },
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        assert_string_equal(format_amount(examples[i].unit, examples[i].amount).text,
                            examples[i].text);
}

TEST(exact_amounts_keep_every_digit)
{
    struct unit thousandths = unit_named("milliseconds", 3);
    assert_string_equal(format_exact(&thousandths, 274321).text, "274.321");
    assert_string_equal(format_exact(&thousandths, -50).text, "-0.05");
    assert_string_equal(format_exact(&thousandths, 2000).text, "2");
    assert_string_equal(format_count(-123456).text, "-123,456");
    assert_string_equal(format_count(INT64_MIN).text, "-9,223,372,036,854,775,808");
}

TEST(percentages_fit_their_column)
{
    assert_string_equal(format_percent(1, 8).text, "12.5%");
    assert_string_equal(format_percent(-1, 10000).text, "0.0%");
    assert_string_equal(format_percent(9999, 10000).text, "100%");
    assert_string_equal(format_percent(1, 0).text, "-");
    assert_string_equal(format_percent(1000, 1).text, ">9999%");
    assert_string_equal(format_percent(-20, 1).text, "-2000%");
}

TEST(a_counter_holds_its_value_until_the_next_run)
{
    static const int64_t values[] = { 5, 5, 9, 2 };
    struct counter counter = { .type = COUNTER_SIGNED };
    for (size_t i = 0; i < COUNT_OF(values); i++)
        counter_add_sample(&counter, 10 * ((instant)i + 1), (union counter_value){ values[i] });
    assert_equal(counter.runs.count, 3);

    struct counter_summary summary;
    assert_false(counter_summarize(&counter, (struct time_range){ 0, 10 }, &summary));
    assert_true(counter_summarize(&counter, (struct time_range){ 25, 40 }, &summary));
    assert_equal(summary.first.as_signed, 5);
    assert_equal(summary.last.as_signed, 9);
    assert_true(counter_summarize(&counter, (struct time_range){ 40, 50 }, &summary));
    assert_equal(summary.highest.as_signed, 2);
    counter_free(&counter);
}

TEST(every_character_is_decoded_as_it_was_encoded)
{
    for (uint32_t character = 1; character <= 0x10ffff; character++) {
        char bytes[5];
        text_encode_character(character, bytes);
        const char *cursor = bytes;
        bool is_surrogate = character >= 0xd800 && character <= 0xdfff;
        assert_equal(text_next_character(&cursor),
                     is_surrogate ? REPLACEMENT_CHARACTER : character);
        assert_equal(cursor - bytes, is_surrogate ? 1 : strlen(bytes));
    }
}

TEST(controls_and_stray_bytes_become_visible)
{
    assert_owned_text(text_printable("größe 漢"), "größe 漢");
    assert_owned_text(text_printable("a\n\x1b[2J"), "a\\n\\x1b[2J");
    assert_owned_text(text_printable("\xc0\xaf \xe2\x82"), "\\xc0\\xaf \\xe2\\x82");
    assert_owned_text(text_printable("\xc2\x9b"), "\\xc2\\x9b");
}

TEST(shell_words_are_quoted_only_as_needed)
{
    static const char *const examples[][2] = {
        { "dir/a-1.zst", "dir/a-1.zst" }, { "", "''" },
        { "~/$x;*", "'~/$x;*'" },         { "it's", "'it'\\''s'" },
        { "'\\\n", "$'\\'\\\\\\n'" },     { "\377a", "$'\\xffa'" },
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        struct text_stream word;
        text_write_shell_word(text_stream_open(&word), examples[i][0]);
        assert_owned_text(text_stream_close(&word), examples[i][1]);
    }
}

static bool matches(const char *pattern, enum regex_case casing, const char *text)
{
    struct error error;
    struct regex *regex = regex_compile(pattern, casing, &error);
    assert_non_null(regex);
    bool result = regex_matches(regex, text);
    regex_free(regex);
    return result;
}

TEST(a_capital_makes_a_search_mind_case)
{
    assert_true(matches("cache\\S", REGEX_SMART_CASE, "Cache::get"));
    assert_false(matches("Cache", REGEX_SMART_CASE, "cache"));
    assert_false(matches("cache", REGEX_MATCH_CASE, "Cache"));
    assert_true(matches("get", REGEX_MATCH_CASE, "\xff get"));
}

TEST(an_escaped_text_matches_itself)
{
    struct random random = { 3 };
    for (int round = 0; round < 300; round++) {
        char *text = random_text(&random, "a1 #-\\^$.|?*+()[]{}\n\x1b", 8);
        char *pattern = regex_escape(text);
        assert_true(matches(pattern, REGEX_MATCH_CASE, text));
        free(pattern);
        free(text);
    }
}

TEST(positions_keep_their_prefix_when_they_need_more_digits)
{
    assert_string_equal(format_position(&UNIT_COUNT, 1110000000, 111000000).text, "1.11 G");
    assert_string_equal(format_position(&UNIT_COUNT, 1221000000, 111000000).text, "1.22 G");
    assert_string_equal(format_position(&UNIT_COUNT, 1221000001, 1).text, "1.221000001 G");
    assert_string_equal(format_position(&UNIT_COUNT, 123456, 1).text, "123,456");
    assert_string_equal(format_position(&UNIT_BYTES, 12345678, 10000).text, "12.346 MB");
}

TEST(bad_and_costly_expressions_are_explained)
{
    struct error error;
    assert_null(regex_compile("ab(", REGEX_MATCH_CASE, &error));
    assert_contains(error.message, "parenthesis at character 3");

    struct regex *regex = regex_compile("(a+)+$", REGEX_MATCH_CASE, &error);
    assert_false(regex_matches(regex, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!"));
    assert_false(regex_check(regex, &error));
    assert_contains(error.message, "too many steps");
    regex_free(regex);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_agrees_with_an_array),
        cmocka_unit_test(a_set_agrees_with_an_array),
        cmocka_unit_test(a_probe_finds_every_id_of_one_hash),
        cmocka_unit_test(strings_are_stored_once_and_found_by_their_parts),
        cmocka_unit_test(amounts_have_three_digits),
        cmocka_unit_test(exact_amounts_keep_every_digit),
        cmocka_unit_test(percentages_fit_their_column),
        cmocka_unit_test(a_counter_holds_its_value_until_the_next_run),
        cmocka_unit_test(every_character_is_decoded_as_it_was_encoded),
        cmocka_unit_test(controls_and_stray_bytes_become_visible),
        cmocka_unit_test(shell_words_are_quoted_only_as_needed),
        cmocka_unit_test(a_capital_makes_a_search_mind_case),
        cmocka_unit_test(an_escaped_text_matches_itself),
        cmocka_unit_test(positions_keep_their_prefix_when_they_need_more_digits),
        cmocka_unit_test(bad_and_costly_expressions_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
