/* The key table. */
#include "support/files.h"
#include "support/test.h"

#include "base/memory.h"
#include "ui/views/view.h"

#include <stdio.h>

static void assert_bound_once(const struct keymap *keymap)
{
    KEYMAP_EACH (binding, keymap) {
        for (size_t i = 0; i < KEYS_PER_BINDING && binding->keys[i] != 0; i++) {
            int uses = 0;
            KEYMAP_EACH (other, keymap)
                for (size_t k = 0; k < KEYS_PER_BINDING; k++)
                    uses += other->keys[k] == binding->keys[i];
            if (uses != 1)
                fail_msg("%s is bound twice: %s", key_label(binding->keys[i]).text, binding->help);
        }
    }
}

/* The words of the manual's `.It Ic` lines, each between spaces. The caller frees them. */
static char *documented_keys(void)
{
    char *manual = file_read(TESTS_FOLDER "/../man/stackdive-explore.1");
    struct text_stream words;
    FILE *out = text_stream_open(&words);
    char *rest = manual;
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (text_starts_with(line, ".It Ic "))
            fprintf(out, "%s ", line + strlen(".It Ic"));
    free(manual);
    return text_stream_close(&words);
}

static void assert_documented(const struct keymap *keymap)
{
    char *documented = documented_keys();
    KEYMAP_EACH (binding, keymap) {
        for (size_t i = 0; i < KEYS_PER_BINDING && binding->keys[i] != 0; i++) {
            struct key_label label = key_label(binding->keys[i]);
            bool needs_escape = !label.text[1] && strchr(".,:;()[]?!|", label.text[0]);
            char *word = string_format(" %s%s ", needs_escape ? "\\&" : "", label.text);
            if (!strstr(documented, word))
                fail_msg("stackdive-explore.1 lacks `.It Ic%s`: %s", word, binding->help);
            free(word);
        }
    }
    free(documented);
}

TEST(no_key_is_bound_twice_in_a_keymap)
{
    keymap_list keymaps = keymaps_in_help_order();
    ARRAY_EACH (keymap, keymaps)
        assert_bound_once(*keymap);
    ARRAY_FREE(keymaps);
}

TEST(every_key_is_in_the_manual)
{
    keymap_list keymaps = keymaps_in_help_order();
    ARRAY_EACH (keymap, keymaps)
        assert_documented(*keymap);
    ARRAY_FREE(keymaps);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_key_is_bound_twice_in_a_keymap),
        cmocka_unit_test(every_key_is_in_the_manual),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
