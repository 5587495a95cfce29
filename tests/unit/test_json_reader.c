#include "io/json_reader.h"
#include "support/files.h"
#include "support/random.h"
#include "support/test.h"

#include <inttypes.h>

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

enum {
    ROW_WIDTH = 3,
    PARSER_PIECE = 16 * 1024,
    INPUT_BLOCK = 256 * 1024,
};

/*
 * Mostly sound. Wide items lead up to the end of the parser's first piece or of the input's first
 * block, across which the others lie. Returns how many rows they fill.
 */
static size_t write_random_table(struct random *random, const char *path)
{
    static const char *const plain[] = { "0", "7", "42", "1234567", "999999999999999999" };
    static const char *const unusual[] = { "-1", "2.0", "1e3", "1000000000000000000", "null" };
    static const char *const faulty[] = {
        "",
        "01",
        "1 2",
        "2.5",
        "x",
        "\"1,2,3,4,\"",
        "[1,2,3,4,5]",
        "9223372036854775808",
        "18446744073709551617",
        "1]",
        "1}",
    };
    static const char *const commas[] = { ",", ",", ",", ",", "\n,", ", ", "\r\n,\t", "\f," };

    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    long lead = random_one_in(random, 6) ? INPUT_BLOCK - (long)random_below(random, 300)
                                         : PARSER_PIECE - (long)random_below(random, 30);
    size_t lead_count = 0;
    for (fputs("[[5", out); ftell(out) < lead; lead_count++)
        fprintf(out, ",%*d", (int)MIN(lead - ftell(out), 1000), 6);
    for (uint32_t left = random_below(random, 80); left > 0; left--) {
        fputs(RANDOM_PICK(random, commas), out);
        if (random_one_in(random, 80))
            fputs(RANDOM_PICK(random, faulty), out);
        else if (random_one_in(random, 20))
            fputs(RANDOM_PICK(random, unusual), out);
        else
            fputs(RANDOM_PICK(random, plain), out);
    }
    fputs("],8,9]", out);

    char *text = text_stream_close(&stream);
    size_t cut = random_one_in(random, 4) ? random_below(random, strlen(text + lead)) : 0;
    file_write(path, (struct span){ text, strlen(text) - cut });
    free(text);
    return lead_count / ROW_WIDTH;
}

/* Tells all that a reader could learn. It takes the shortcut if there is a count to keep. */
static char *read_table(const char *path, size_t refused_row, size_t *shortcut_count)
{
    struct input input;
    struct error error;
    assert_true(input_open(&input, path, NULL, &error));
    struct json_reader *json = json_reader_open(&input);
    json_enter_array(json);
    json_enter_array(json);

    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    for (size_t number = 0;; number++) {
        int64_t row[ROW_WIDTH];
        if (shortcut_count && json_take_plain_row(json, row, ROW_WIDTH)) {
            ++*shortcut_count;
        } else if (json_next_item(json)) {
            for (size_t i = 0; i < ROW_WIDTH; i++)
                if (json_peek(json) == JSON_CLOSE || !json_read_integer(json, &row[i]))
                    row[i] = INT64_MIN;
        } else {
            break;
        }
        fprintf(out, "%" PRId64 " %" PRId64 " %" PRId64 "\n", row[0], row[1], row[2]);
        if (number == refused_row)
            json_fail(json, "refused");
    }
    for (; json_next_item(json); json_skip(json))
        fputs("more\n", out);

    fputs(json_reader_close(json, &error) ? "sound" : error.message, out);
    fputs(input.has_partial_line ? ", cut off" : "", out);
    input_close(&input);
    return text_stream_close(&stream);
}

TEST(plain_rows_agree_with_the_parser)
{
    struct random random = { 5 };
    size_t shortcut_count = 0;
    for (int round = 0; round < 400; round++) {
        size_t refused_row = write_random_table(&random, "table.json");
        refused_row += random_below(&random, 60);
        char *expected = read_table("table.json", refused_row, NULL);
        assert_owned_text(read_table("table.json", refused_row, &shortcut_count), expected);
        free(expected);
    }
    assert_true(shortcut_count > 1000);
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
        cmocka_unit_test_setup_teardown(plain_rows_agree_with_the_parser, scratch_enter,
                                        scratch_leave),
#endif
        cmocka_unit_test(only_the_outermost_keys_identify_a_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
