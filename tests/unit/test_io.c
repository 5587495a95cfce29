/* Reading plain and compressed input, and replacing files. */
#include "base/array.h"
#include "io/input.h"
#include "io/launch.h"
#include "io/output.h"
#include "support/files.h"
#include "support/random.h"
#include "support/test.h"

#include <pthread.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

static const char first_part[] = "one\ntwo\r\n\nthree three three three three\nfo";
static const char second_part[] = "ur\nfive\n";

/* Appends one gzip member or zstd frame. */
typedef void compressor(FILE *out, const char *text);

static void write_gzip(FILE *out, const char *text)
{
    Bytef packed[256];
    z_stream stream = { .next_in = (const Bytef *)text,
                        .avail_in = (uInt)strlen(text),
                        .next_out = packed,
                        .avail_out = sizeof packed };
    assert_equal(deflateInit2(&stream, 6, Z_DEFLATED, 15 + 16, 8, Z_DEFAULT_STRATEGY), Z_OK);
    assert_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    fwrite(packed, 1, stream.total_out, out);
    deflateEnd(&stream);
}

static void write_zstd(FILE *out, const char *text)
{
    char packed[256];
    size_t length = ZSTD_compress(packed, sizeof packed, text, strlen(text), 3);
    assert_false(ZSTD_isError(length));
    fwrite(packed, 1, length, out);
}

static compressor *const compressors[] = { write_gzip, write_zstd };

/* Both parts, compressed one after the other. */
struct sample {
    char *bytes;
    size_t length;
    size_t seam;
};

static struct sample sample_of(compressor *compress_part)
{
    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    compress_part(out, first_part);
    size_t seam = (size_t)ftell(out);
    compress_part(out, second_part);
    char *bytes = text_stream_close(&stream);
    return (struct sample){ bytes, stream.length, seam };
}

static struct input input_of(struct span content)
{
    struct input input;
    struct error error;
    file_write("input", content);
    assert_true(input_open(&input, "input", NULL, &error));
    return input;
}

/* Checks that the input is a start of both parts, closes it, and returns the length. */
static size_t read_start_of_sample(struct input *input, enum input_end ending)
{
    struct span text = input_peek(input, SIZE_MAX);
    char *whole = string_format("%s%s", first_part, second_part);
    assert_true(text.length <= strlen(whole));
    assert_memory_equal(text.start, whole, text.length);
    assert_equal(input->ending, ending);
    free(whole);
    input_close(input);
    return text.length;
}

TEST(lines_stay_whole_across_blocks)
{
    static const uint32_t longest[] = { 1, 80, 80, 80, 5000, 40000, 40000, 700000 };
    struct random random = { 1 };
    string_list lines = { 0 };
    struct text_stream content;
    FILE *out = text_stream_open(&content);
    fputs("\xef\xbb\xbf", out);
    while (ftell(out) < 6000000) {
        ARRAY_PUSH(lines, random_text(&random, "abc", RANDOM_PICK(&random, longest)));
        fprintf(out, "%s%s", ARRAY_LAST(lines), random_one_in(&random, 2) ? "\n" : "\r\n");
    }
    string_list_add(&lines, "unfinished");
    fputs(ARRAY_LAST(lines), out);
    char *text = text_stream_close(&content);

    static const char padding[INPUT_PADDING];
    struct input input = input_of(span_of(text));
    struct span line;
    ARRAY_EACH (expected, lines) {
        assert_false(input.has_partial_line);
        assert_true(input_next_line(&input, &line));
        assert_true(span_equals(line, *expected));
        assert_memory_equal(input.end, padding, sizeof padding);
    }
    assert_false(input_next_line(&input, &line));
    assert_true(input.has_partial_line);
    assert_equal(input.line, lines.count);
    input_close(&input);
    string_list_free(&lines);
    free(text);
}

TEST(a_cut_at_any_offset_keeps_what_came_before)
{
    enum {
        MAGIC_LENGTH = 4
    };
    for (size_t i = 0; i < COUNT_OF(compressors); i++) {
        struct sample sample = sample_of(compressors[i]);
        for (size_t cut = MAGIC_LENGTH; cut <= sample.length; cut++) {
            struct input input = input_of((struct span){ sample.bytes, cut });
            bool is_whole = cut == sample.seam || cut == sample.length;
            size_t length = read_start_of_sample(&input, is_whole ? INPUT_COMPLETE : INPUT_CUT_OFF);
            assert_true(cut < sample.seam || length >= strlen(first_part));
            assert_true(cut < sample.length || length == strlen(first_part) + strlen(second_part));
        }
        free(sample.bytes);
    }
}

TEST(damage_keeps_what_came_before)
{
    for (size_t i = 0; i < COUNT_OF(compressors); i++) {
        struct sample sample = sample_of(compressors[i]);
        sample.bytes[sample.seam + 1] = '?';
        struct input input = input_of((struct span){ sample.bytes, sample.length });
        assert_equal(read_start_of_sample(&input, INPUT_CORRUPT), strlen(first_part));
        free(sample.bytes);
    }
}

struct feeder {
    int descriptor;
    struct sample sample;
};

/* Writes each byte once the one before has been read. */
static void *feed_bytes(void *argument)
{
    const struct feeder *feeder = argument;
    for (size_t i = 0; i < feeder->sample.length; i++) {
        if (write(feeder->descriptor, feeder->sample.bytes + i, 1) != 1)
            break;
        for (int unread; ioctl(feeder->descriptor, FIONREAD, &unread) == 0 && unread > 0;)
            sched_yield();
    }
    close(feeder->descriptor);
    return NULL;
}

TEST(a_pipe_may_give_a_byte_at_a_time)
{
    for (size_t i = 0; i < COUNT_OF(compressors); i++) {
        int ends[2];
        assert_equal(pipe(ends), 0);
        struct feeder feeder = { ends[1], sample_of(compressors[i]) };
        pthread_t thread;
        assert_equal(pthread_create(&thread, NULL, feed_bytes, &feeder), 0);

        struct input input;
        input_open_descriptor(&input, ends[0], NULL);
        assert_equal(read_start_of_sample(&input, INPUT_COMPLETE),
                     strlen(first_part) + strlen(second_part));
        pthread_join(thread, NULL);
        free(feeder.sample.bytes);
    }
}

TEST(cancelling_ends_the_wait_for_a_writer)
{
    struct progress progress = { .cancelled = true };
    struct input input;
    struct error error;
    assert_equal(mkfifo("fifo", 0600), 0);
    assert_true(input_open(&input, "fifo", &progress, &error));
    assert_false(input_check(&input, &error));
    assert_string_equal(error.message, "cancelled");
    input_close(&input);
}

static struct output output_holding(const char *path, const char *text)
{
    struct output output;
    struct error error;
    assert_true(output_open(&output, path, &error));
    fputs(text, output.stream);
    fflush(output.stream);
    return output;
}

TEST(a_file_is_replaced_whole_or_not_at_all)
{
    file_write("report", span_of("old"));
    assert_equal(chmod("report", 0640), 0);
    assert_equal(symlink("report", "link"), 0);

    struct output output = output_holding("link", "discarded");
    output_discard(&output);
    output = output_holding("link", "new");
    assert_owned_text(file_read("report"), "old");

    struct error error;
    struct stat status;
    assert_true(output_commit(&output, &error));
    assert_owned_text(file_read("report"), "new");
    assert_equal(stat("report", &status), 0);
    assert_equal(status.st_mode & 0777, 0640);
    assert_equal(scratch_file_count(), 2);
}

TEST(a_failed_write_names_its_cause)
{
    struct error error;
    struct output output = output_holding("/dev/full", "text");
    assert_false(output_commit(&output, &error));
    assert_string_equal(error.message, "cannot write /dev/full: No space left on device");
    assert_false(output_open(&output, "absent/report", &error));
    assert_string_equal(error.message, "cannot write absent/report: No such file or directory");
}

TEST(a_tool_is_not_told_of_debug_servers)
{
    setenv("DEBUGINFOD_URLS", "unused", 1);
    setenv("DEBUGINFOD_URLS_TOO", "kept", 1);
    string_list arguments = { 0 };
    string_list_add(&arguments, "printenv");
    string_list_add(&arguments, "DEBUGINFOD_URLS");
    string_list_add(&arguments, "DEBUGINFOD_URLS_TOO");
    char *answer;
    struct error error;
    run_tool(&arguments, span_of(""), &answer, NULL, &error);
    assert_string_equal(answer, "kept");
    free(answer);
    string_list_free(&arguments);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(lines_stay_whole_across_blocks, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(a_cut_at_any_offset_keeps_what_came_before, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(damage_keeps_what_came_before, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(a_pipe_may_give_a_byte_at_a_time, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(cancelling_ends_the_wait_for_a_writer, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(a_file_is_replaced_whole_or_not_at_all, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test_setup_teardown(a_failed_write_names_its_cause, scratch_enter,
                                        scratch_leave),
        cmocka_unit_test(a_tool_is_not_told_of_debug_servers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
