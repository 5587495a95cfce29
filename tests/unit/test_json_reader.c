#include "io/json_reader.h"
#include "support/test.h"

#ifdef HAVE_YAJL

static void assert_refused(struct json_reader *json, const char *cause)
{
    struct error error;
    assert_false(json_reader_close(json, &error));
    assert_contains(error.message, cause);
}

static struct json_reader *open_array(const char *text)
{
    struct json_reader *json = json_reader_open_text(span_of(text));
    assert_true(json_enter_array(json));
    return json;
}

TEST(values_come_in_order_and_null_leaves_the_result_alone)
{
    struct json_reader *json = open_array("[9007199254740993, null, 2e3, 0.5, true, \"\\n\xff\"]");
    int64_t integer = 0;
    double real = 0;
    bool truth = false;
    struct span text;
    assert_true(json_read_integer(json, &integer));
    assert_false(json_read_integer(json, &integer));
    assert_equal(integer, 9007199254740993);
    assert_true(json_read_integer(json, &integer) && integer == 2000);
    assert_true(json_read_real(json, &real) && real == 0.5);
    assert_true(json_read_boolean(json, &truth) && truth);
    assert_true(json_read_string(json, &text) && span_equals(text, "\n\xff"));
    assert_false(json_next_item(json));
    assert_true(json_reader_close(json, &(struct error){ 0 }));
}

TEST(skipping_and_strings_cross_pieces)
{
    for (int length = 16370; length < 70000; length += length < 16390 ? 1 : 9973) {
        char *text = string_format("[{\"a\":[[\"%*s\"],{}]},\"%*s\",7]", length, "", length, "");
        struct json_reader *json = open_array(text);
        struct span string;
        int64_t last = 0;
        json_skip(json);
        assert_true(json_read_string(json, &string) && string.length == (size_t)length);
        assert_true(json_read_integer(json, &last) && last == 7);
        assert_true(json_reader_close(json, &(struct error){ 0 }));
        free(text);
    }
}

TEST(faults_name_their_place)
{
    static const char *const cases[][2] = {
        { "[1, \"2\"]", "byte 7: expected a number but found a string" },
        { "[1, 2.5]", "byte 7: expected a whole number" },
        { "[9223372036854775808]", "expected a whole number" },
        { "[1, ?]", "byte 5: its JSON is damaged" },
        { "[1] [", "trailing garbage" },
        { "[1, 2", "ends too early" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct json_reader *json = open_array(cases[i][0]);
        while (json_next_item(json))
            json_read_integer(json, &(int64_t){ 0 });
        assert_refused(json, cases[i][1]);
    }
}

TEST(nesting_is_limited)
{
    char text[JSON_DEPTH_LIMIT + 2] = "";
    memset(text, '[', JSON_DEPTH_LIMIT + 1);
    struct json_reader *json = open_array(text);
    json_skip(json);
    assert_refused(json, "nests deeper than the limit");
}

#endif

TEST(only_the_outermost_keys_identify_a_format)
{
    static const char *const keys[] = { "meta", "libs", NULL };
    assert_true(json_has_any_key(span_of(" {\"a\": [\"\\\"]\"], \"libs\" : [1, "), keys));
    assert_false(json_has_any_key(span_of("{\"a\": {\"meta\": 1}, \"b\": \"meta\"}"), keys));
    assert_false(json_has_any_key(span_of("[{\"meta\": 1}]"), keys));
    assert_false(json_has_any_key(span_of("{\"met\\"), keys));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
#ifdef HAVE_YAJL
        cmocka_unit_test(values_come_in_order_and_null_leaves_the_result_alone),
        cmocka_unit_test(skipping_and_strings_cross_pieces),
        cmocka_unit_test(faults_name_their_place),
        cmocka_unit_test(nesting_is_limited),
#endif
        cmocka_unit_test(only_the_outermost_keys_identify_a_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
