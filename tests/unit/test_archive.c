/* Which dumps a sampled recording keeps, in runs too long to record. */
#include "../../src/record/sampled/archive.h"
#include "io/folder.h"
#include "support/files.h"
#include "support/test.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#define MINUTE (60 * NANOSECONDS_PER_SECOND)

enum {
    MB = 1000 * 1000,
    FIRST_ENDED = 1 << 23, /* above every real process id */
};

/* An archive lasts as long as its process. */
static struct archive archives[4];

static struct archive *archive_here(size_t index, int64_t byte_limit)
{
    archives[index] = (struct archive){ .folder = open(".", O_RDONLY), .byte_limit = byte_limit };
    return &archives[index];
}

static void add(struct archive *archive, pid_t process, int64_t live_bytes, instant time)
{
    char *text =
        string_format("heap_v2/1\n  t*: 1: %" PRId64 " [0: 0]\n\nMAPPED_LIBRARIES:\n", live_bytes);
    archive_add(archive, (struct spooled_dump){ .process = process, .text = text }, time);
    archive_tend(archive, time, false);
}

static int64_t bytes_on_disk(void)
{
    struct folder_survey survey = folder_survey(".");
    int64_t sum = 0;
    ARRAY_EACH (entry, survey.entries)
        sum += entry->size;
    folder_survey_free(&survey);
    return sum;
}

TEST(days_are_thinned_evenly_and_keep_their_peak)
{
    enum {
        COUNT = 1500,
        PEAK = 333
    };
    struct archive *archive = archive_here(0, ARCHIVE_MOST_BYTES);
    for (int i = 1; i <= COUNT; i++)
        add(archive, getpid(), i == PEAK ? 90 * MB : MB + i, 5 * MINUTE * i);
    assert_int_equal(scratch_file_count(), ARCHIVE_MOST_DUMPS);

    instant before = 0;
    bool has_peak = false;
    ARRAY_EACH (dump, archive->processes.items[0].dumps) {
        assert_true(dump->time - before <= 15 * MINUTE);
        before = dump->time;
        has_peak |= dump->live_bytes == 90 * MB;
    }
    assert_true(has_peak);
    assert_true(before == 5 * MINUTE * COUNT);
}

TEST(the_bytes_never_pass_their_limit)
{
    struct archive *archive = archive_here(1, 1000);
    for (int i = 1; i <= 100; i++) {
        add(archive, i % 3 ? getpid() : FIRST_ENDED + i, 2 * MB, i * MINUTE);
        assert_in_range(bytes_on_disk(), 1, 1000);
    }
}

TEST(only_the_largest_of_the_ended_stay)
{
    struct archive *archive = archive_here(2, ARCHIVE_MOST_BYTES);
    for (int i = 1; i <= 100; i++)
        add(archive, FIRST_ENDED + i, (int64_t)(2 + i * 37 % 100) * MB, i);
    assert_int_equal(scratch_file_count(), ARCHIVE_MOST_ENDED);
    assert_int_equal(archive->forgotten_count, 100 - ARCHIVE_MOST_ENDED);
    ARRAY_EACH (process, archive->processes)
        assert_true(process->newest.live_bytes >= (int64_t)(102 - ARCHIVE_MOST_ENDED) * MB);
}

TEST(a_forked_copy_is_released_and_a_bloated_worker_is_not)
{
    struct archive *archive = archive_here(3, ARCHIVE_MOST_BYTES);
    add(archive, getpid(), 90 * MB, 1);
    add(archive, FIRST_ENDED, 91 * MB, 2);
    add(archive, FIRST_ENDED + 1, 500 * MB, 3);
    archive_tend(archive, LONGEST_SHUTDOWN, false);
    assert_int_equal(scratch_file_count(), 3);

    archive_tend(archive, MINUTE, true);
    assert_int_equal(scratch_file_count(), 4);
    assert_true(folder_has(".", "dump.8388608.3.i3.heap"));
    assert_int_equal(ARRAY_LAST(archive->processes.items[1].dumps).live_bytes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(days_are_thinned_evenly_and_keep_their_peak, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(the_bytes_never_pass_their_limit, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(only_the_largest_of_the_ended_stay, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(a_forked_copy_is_released_and_a_bloated_worker_is_not,
                                        scratch_enter, scratch_leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
