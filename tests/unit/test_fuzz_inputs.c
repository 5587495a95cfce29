/* The fuzzer's seeds and findings, without the fuzzer: whole, cut off, and a byte at a time. */
#include "../fuzz/exercise.h"
#include "../fuzz/feeding.h"
#include "../fuzz/targets.h"
#include "io/folder.h"
#include "support/files.h"
#include "support/test.h"

#include <unistd.h>

#define FINDINGS_FOLDER TESTS_FOLDER "/fuzz/findings"

enum {
    SECONDS_OF_A_HANG = 300,
};

typedef void check(const struct target *target, const struct bundle *bundle);

static void check_each(const char *parent, check *run_check)
{
    for (const struct target *target = targets; target->name; target++) {
        char *folder = string_format("%s/%s", parent, target->name);
        string_list names = folder_list(folder, "*");
        ARRAY_EACH (name, names) {
            char *path = string_format("%s/%s", folder, *name);
            size_t length;
            char *bytes = read_whole_file(path, &length);
            struct bundle bundle = bundle_split((struct span){ bytes, length });

            /* A crash leaves no other sign of its input. */
            fprintf(stderr, "%s\n", path);
            alarm(SECONDS_OF_A_HANG);
            feeding = target->needs_decoding ? FEED_AS_USUAL : FEED_FROM_MEMORY;
            bundle_write(&bundle);
            run_check(target, &bundle);
            bundle_remove(&bundle);
            free(bytes);
            free(path);
        }
        string_list_free(&names);
        free(folder);
    }
}

static char *result_of(const struct target *target, const struct bundle *bundle, uint32_t round)
{
    struct text_stream result;
    target->run(bundle, round, text_stream_open(&result));
    return text_stream_close(&result);
}

static bool is_without_warning(const char *result)
{
    return strstr(result, "\"warnings\": []") != NULL;
}

static void check_is_read(const struct target *target, const struct bundle *bundle)
{
    char *result = result_of(target, bundle, PLAIN_ROUND);
    bool lacks_library = strstr(result, "this build") != NULL;
    if (!lacks_library && !strstr(result, ACCEPTED))
        fail_msg("it is refused: %s", result);
    free(result);
}

static void check_every_round(const struct target *target, const struct bundle *bundle)
{
    char *result = result_of(target, bundle, EVERY_ROUND);
    assert_true(*result);
    free(result);
}

static void check_byte_by_byte(const struct target *target, const struct bundle *bundle)
{
    feeding = FEED_AS_USUAL;
    char *whole = result_of(target, bundle, PLAIN_ROUND);
    feeding = FEED_BYTE_BY_BYTE;
    assert_owned_text(result_of(target, bundle, PLAIN_ROUND), whole);
    free(whole);
}

static void check_cuts(const struct target *target, const struct bundle *bundle)
{
    char *whole = result_of(target, bundle, PLAIN_ROUND);
    for (size_t i = 0; i < bundle->count; i++) {
        struct bundle cut = *bundle;
        size_t *length = &cut.files[i].content.length;
        while (*length > 0) {
            assert_equal(truncate(cut.files[i].name, (off_t)-- * length), 0);
            char *result = result_of(target, &cut, PLAIN_ROUND);
            if (target->notices_cuts && is_without_warning(result) && !text_equals(result, whole))
                fail_msg("%s is cut to %zu bytes, and nothing says so", cut.files[i].name, *length);
            free(result);
        }
        bundle_write(bundle);
    }
    free(whole);
}

/* Every reader gets to be first and to be last, and every two are tried in both orders. */
static const struct reader *reader_in_any_order(struct span start)
{
    const struct reader *expected = reader_of_start(all_readers, start);
    ARRAY(const struct reader *) order = { 0 };
    size_t count = 0;
    while (all_readers[count])
        count++;
    for (size_t first = 0; first < count; first++) {
        order.count = 0;
        for (size_t i = 0; i < count; i++)
            ARRAY_PUSH(order, all_readers[(first + i) % count]);
        ARRAY_PUSH(order, NULL);
        assert_ptr_equal(reader_of_start(order.items, start), expected);
    }
    ARRAY_FREE(order);
    return expected;
}

static void check_recognition(const struct target *target, const struct bundle *bundle)
{
    for (size_t i = 0; i < bundle->count; i++) {
        struct span start = bundle->files[i].content;
        const struct reader *surest = reader_in_any_order(start);
        if (i == 0 && target->reader)
            assert_ptr_equal(surest, target->reader);

        /* No sound file is left to the tie-break. */
        for (const struct reader *const *other = all_readers; surest && *other; other++)
            assert_true(*other == surest || (*other)->recognise(start) < surest->recognise(start));
    }
}

TEST(the_order_of_the_readers_does_not_matter)
{
    check_each(SEEDS_FOLDER, check_recognition);
}

TEST(the_surest_reader_gets_a_file_that_several_know)
{
    static const struct {
        const char *text;
        const struct reader *winner, *loser;
    } cases[] = {
        { "{\"threads\": [], \"dhatFileVersion\": 2}", &dhat_reader, &firefox_reader },
        { "{\"snapshot\": {\"node_fields\": []}, \"pps\": []}", &dhat_reader, &v8_reader },
        { "stackdive-counters 1\nmain;work 1\nmain;rest 2\n", &counters_reader, &folded_reader },
        { "app 7 1.5: cycles:\nmain;work 1\nmain;rest 2\n", &perf_script_reader, &folded_reader },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char padded[64 + INPUT_PADDING] = { 0 };
        snprintf(padded, sizeof padded, "%s", cases[i].text);
        assert_true(cases[i].loser->recognise(span_of(padded)) > CERTAINTY_NONE);
        assert_ptr_equal(reader_in_any_order(span_of(padded)), cases[i].winner);
    }
}

TEST(every_target_has_seeds_that_it_accepts)
{
    for (const struct target *target = targets; target->name; target++)
        assert_true(folder_has(SEEDS_FOLDER, target->name));
    check_each(SEEDS_FOLDER, check_is_read);
}

TEST(findings_do_no_more_harm)
{
    check_each(FINDINGS_FOLDER, check_every_round);
}

TEST(a_byte_at_a_time_gives_the_same)
{
    check_each(SEEDS_FOLDER, check_byte_by_byte);
}

TEST(a_cut_anywhere_is_survived_and_noticed_where_it_can_be)
{
    check_each(SEEDS_FOLDER, check_cuts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_order_of_the_readers_does_not_matter),
        cmocka_unit_test(the_surest_reader_gets_a_file_that_several_know),
        cmocka_unit_test(every_target_has_seeds_that_it_accepts),
        cmocka_unit_test(findings_do_no_more_harm),
        cmocka_unit_test(a_byte_at_a_time_gives_the_same),
        cmocka_unit_test(a_cut_anywhere_is_survived_and_noticed_where_it_can_be),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
