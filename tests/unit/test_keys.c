/* The key table, and keys pressed at random. */
#include "support/files.h"
#include "support/folded.h"
#include "support/screen.h"
#include "support/test.h"

#include "readers/load.h"

TEST(no_key_is_bound_twice_in_a_scope)
{
    for (const struct binding *binding = bindings; binding->action != ACTION_NONE; binding++) {
        for (size_t i = 0; i < KEYS_PER_BINDING && binding->keys[i] != 0; i++) {
            int uses = 0;
            for (const struct binding *other = bindings; other->action != ACTION_NONE; other++)
                for (size_t k = 0; k < KEYS_PER_BINDING; k++)
                    uses += other->scope == binding->scope && other->keys[k] == binding->keys[i];
            if (uses != 1)
                fail_msg("%s is bound twice: %s", key_label(binding->keys[i]).text, binding->help);
        }
    }
}

/* The words of the manual's `.It Ic` lines, each between spaces. The caller frees them. */
static char *documented_keys(void)
{
    char *manual = file_read(TESTS_FOLDER "/../man/stackdive.1");
    struct text_stream words;
    FILE *out = text_stream_open(&words);
    char *rest = manual;
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (text_starts_with(line, ".It Ic "))
            fprintf(out, "%s ", line + strlen(".It Ic"));
    free(manual);
    return text_stream_close(&words);
}

TEST(every_key_is_in_the_manual)
{
    char *documented = documented_keys();
    for (const struct binding *binding = bindings; binding->action != ACTION_NONE; binding++) {
        for (size_t i = 0; i < KEYS_PER_BINDING && binding->keys[i] != 0; i++) {
            struct key_label label = key_label(binding->keys[i]);
            bool needs_escape = !label.text[1] && strchr(".,:;()[]?!|", label.text[0]);
            char *word = string_format(" %s%s ", needs_escape ? "\\&" : "", label.text);
            if (!strstr(documented, word))
                fail_msg("man/stackdive.1 lacks `.It Ic%s`: %s", word, binding->help);
            free(word);
        }
    }
    free(documented);
}

static key_code random_key(struct random *random)
{
    static const key_code frequent[] = { PRESS_ENTER, PRESS_ENTER, PRESS_ESCAPE, 'j', 'y', 0x65e5 };
    if (random_one_in(random, 3))
        return RANDOM_PICK(random, frequent);

    size_t count = 0;
    while (bindings[count].action != ACTION_NONE)
        count++;
    key_code key = bindings[random_below(random, count)].keys[0];
    return key == PRESS_DIGIT ? '1' + random_below(random, 6) : key;
}

/* A path without a slash stays in the scratch directory. */
static bool could_write_elsewhere(const struct explorer *explorer, key_code key)
{
    const struct prompt *prompt = &explorer->prompt;
    return key == PRESS_ENTER && prompt->kind && strchr(prompt->editor.text, '/');
}

static void press_at_random(struct screen *screen, struct random *random, int count)
{
    static const int widths[] = { 1, 2, 7, 21, 44, 80, 200 };
    static const int heights[] = { 1, 2, 3, 6, 12, 24, 50 };
    for (int i = 0; i < count; i++) {
        if (random_one_in(random, 10)) {
            screen->canvas.is_ascii = random_one_in(random, 4);
            int width = RANDOM_PICK(random, widths);
            screen_resize(screen, width, RANDOM_PICK(random, heights));
        }
        key_code key = random_key(random);
        screen_press(screen, could_write_elsewhere(screen->explorer, key) ? PRESS_ESCAPE : key);

        const struct explorer *explorer = screen->explorer;
        if (explorer->selected != NO_ID)
            assert_true(outline_is_under_top(&explorer->outline, explorer->selected));
    }
}

TEST(random_keys_and_sizes_keep_a_selection_in_the_tree)
{
    for (uint64_t seed = 1; seed <= 40; seed++) {
        struct random random = { seed };
        struct screen *screen =
            seed % 10 == 0 ? screen_of_demo() : screen_open(analysis_at_random(&random));
        press_at_random(screen, &random, 400);
        screen_close(screen);
    }
}

/* Text traces with random stacks. `time` is in milliseconds. */
static const char *const names[] = { "main", "shop::Cart::add", "shop::Cart::sum", "malloc", "f" };

static void write_heaptrack(FILE *out, struct random *random)
{
    fputs("v 10400 3\ns 3 app\n", out);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        fprintf(out, "s %zx %s\ni %zx 1 %zx 1 9\nt %zx %zx\na %zx0 %zx\n", strlen(names[i]),
                names[i], i + 1, i + 2, i + 1, i / 2, i + 1, i + 1);
    for (unsigned time = 1; time < 60; time++) {
        unsigned kind = random_below(random, COUNT_OF(names));
        fprintf(out, "+ %x\nc %x\n", kind, time);
        if (random_one_in(random, 3))
            fprintf(out, "- %x\n", kind);
    }
}

static void write_perf_script(FILE *out, struct random *random)
{
    for (unsigned time = 1; time < 40; time++) {
        fprintf(out, "app 7/%u 1.%03u000: 250 %s:\n", 7 + random_below(random, 3), time,
                random_one_in(random, 3) ? "cache-misses" : "cycles");
        for (unsigned depth = random_below(random, 6); depth > 0; depth--)
            fprintf(out, "\t4005d0 %s (/bin/app%u)\n", RANDOM_PICK(random, names), depth % 2);
        fputc('\n', out);
    }
}

static void write_massif(FILE *out, struct random *random)
{
    fputs("desc: (none)\ncmd: ./app\ntime_unit: i\n", out);
    for (unsigned snapshot = 0; snapshot < 9; snapshot++) {
        unsigned bytes = 1 + random_below(random, 5000);
        fprintf(out, "snapshot=%u\ntime=%u\nmem_heap_B=%u\nheap_tree=detailed\n", snapshot,
                snapshot * 3, bytes);
        fprintf(out, "n1: %u (heap)\n n1: %u 0x1: %s (a.c:1)\n  n0: %u 0x2: main (a.c:2)\n", bytes,
                bytes, RANDOM_PICK(random, names), bytes / 2);
    }
}

typedef void trace_writer(FILE *out, struct random *random);

static void write_traces(trace_writer *write, struct random *random)
{
    static const char *const paths[] = { "first", "second", "base" };
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        FILE *out = fopen(paths[i], "w");
        assert_non_null(out);
        write(out, random);
        assert_int_equal(fclose(out), 0);
    }
}

static struct screen *open_traces(bool is_merge, bool is_diff)
{
    struct query query = { .base = is_diff ? string_copy("base") : NULL };
    string_list_add(&query.files, "first");
    if (is_merge)
        string_list_add(&query.files, "second");

    struct error error;
    struct analysis *analysis = analysis_open(&query, trace_load, NULL, &error);
    query_free(&query);
    if (!analysis)
        fail_msg("%s", error.message);
    return screen_open(analysis);
}

TEST(random_keys_work_on_merges_and_diffs_whose_files_change)
{
    static trace_writer *const writers[] = { write_heaptrack, write_perf_script, write_massif };
    for (uint64_t seed = 0; seed < 4 * COUNT_OF(writers); seed++) {
        struct random random = { seed + 1 };
        write_traces(writers[seed / 4], &random);
        struct screen *screen = open_traces(seed & 1, seed & 2);
        for (int round = 0; round < 8; round++) {
            press_at_random(screen, &random, 60);
            write_traces(writers[seed / 4], &random);
            screen_play(screen, "<Esc><Esc>oR<Tab>");
        }
        screen_close(screen);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_key_is_bound_twice_in_a_scope),
        cmocka_unit_test(every_key_is_in_the_manual),
        cmocka_unit_test_setup_teardown(random_keys_and_sizes_keep_a_selection_in_the_tree,
                                        scratch_enter, scratch_leave),
        cmocka_unit_test_setup_teardown(random_keys_work_on_merges_and_diffs_whose_files_change,
                                        scratch_enter, scratch_leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
