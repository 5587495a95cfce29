/* The key table, and keys pressed at random. */
#include "support/files.h"
#include "support/folded.h"
#include "support/screen.h"
#include "support/test.h"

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
    screen_close(screen);
}

TEST(random_keys_and_sizes_keep_a_selection_in_the_tree)
{
    for (uint64_t seed = 1; seed <= 40; seed++) {
        struct random random = { seed };
        press_at_random(seed % 10 == 0 ? screen_of_demo()
                                       : screen_open(analysis_at_random(&random)),
                        &random, 400);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_key_is_bound_twice_in_a_scope),
        cmocka_unit_test(every_key_is_in_the_manual),
        cmocka_unit_test_setup_teardown(random_keys_and_sizes_keep_a_selection_in_the_tree,
                                        scratch_enter, scratch_leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
