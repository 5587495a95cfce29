/*
 * Seeded keys, clicks, drags, resizes and cancellations, on every kind of trace. The screen must be
 * that of a fresh explorer with the same query and place. The sanitizers judge too.
 */
#include "support/files.h"
#include "support/folded.h"
#include "support/screen.h"
#include "support/test.h"

#include "readers/load.h"
#include "ui/mouse.h"

#define SEEDS TESTS_FOLDER "/fuzz/seeds/"

struct player {
    struct screen *screen;
    struct random random;
    keymap_list keymaps;
    uint64_t seen; /* a bit for each keymap that was in charge */
};

static const struct binding *random_binding(struct random *random, const struct keymap *keymap)
{
    size_t count = 0;
    KEYMAP_EACH (binding, keymap)
        count++;
    return &keymap->bindings[random_below(random, count)];
}

/* Half of the keys mean something special where they land, or deep states would stay unvisited. */
static key_code random_key(struct player *player, const struct keymap *in_charge)
{
    struct random *random = &player->random;
    static const key_code frequent[] = { PRESS_ENTER, PRESS_ESCAPE, PRESS_TAB, 'j', 'y', 0x65e5 };
    if (random_one_in(random, 4))
        return RANDOM_PICK(random, frequent);

    const struct keymap *other =
        random_one_in(random, 2)
            ? &global_keys
            : player->keymaps.items[random_below(random, player->keymaps.count)];
    const struct binding *binding =
        random_binding(random, random_one_in(random, 2) ? in_charge : other);
    return binding->keys[0] == PRESS_DIGIT ? '1' + random_below(random, 7) : binding->keys[0];
}

/* Random keys hardly ever spell what a prompt accepts. */
static void type_something_sensible(struct player *player)
{
    static const char *const lines[] = {
        "a",
        "~a;m",
        "hide:a",
        "leak-re:.",
        "keep:main",
        "2ms..",
        "..4",
        "5ms",
        "0",
        ",1",
        "@0",
        "Cache",
        "--finalizable",
        "--addresses 1000",
        "out.svg",
        "out.json",
        "out.dot",
        "",
    };
    struct explorer *explorer = player->screen->explorer;
    explorer_handle_key(explorer, CONTROL('u'));
    for (const char *key = RANDOM_PICK(&player->random, lines); *key && explorer->prompt.kind;
         key++)
        explorer_handle_key(explorer, (key_code)*key);
}

/* A path without a slash stays in the scratch directory. */
static bool could_write_elsewhere(const struct explorer *explorer, key_code key)
{
    const struct prompt *prompt = &explorer->prompt;
    return key == PRESS_ENTER && prompt->kind && strchr(prompt->editor.text, '/');
}

/* As on a terminal: keys may share a drawing, and idle work may be done, cut short or skipped. */
static void draw_somehow(struct player *player)
{
    static const int widths[] = { 1, 2, 7, 21, 44, 80, 130 };
    static const int heights[] = { 1, 2, 3, 6, 12, 24, 50 };
    struct screen *screen = player->screen;
    struct random *random = &player->random;
    uint32_t choice = random_below(random, 10);
    if (choice == 0) {
        screen->canvas.is_ascii = random_one_in(random, 4);
        int width = RANDOM_PICK(random, widths);
        screen_resize(screen, width, RANDOM_PICK(random, heights));
    } else if (choice < 4) {
        screen_resize(screen, screen->canvas.width, screen->canvas.height);
    } else if (choice < 8) {
        screen->progress.cancelled = choice == 7;
        screen_draw(screen);
        screen->progress.cancelled = choice == 4;
        if (screen->explorer->idle_work && choice < 6)
            screen->explorer->idle_work(screen->explorer);
        screen->progress.cancelled = false;
    }
}

static void settle(struct screen *screen)
{
    screen_resize(screen, screen->canvas.width, screen->canvas.height);
    string_replace(&screen->explorer->message, NULL);
    screen_resize(screen, screen->canvas.width, screen->canvas.height);
}

static void assert_cells(const struct screen *screen, const struct canvas *expected,
                         const char *expected_text)
{
    for (int i = 0; i < expected->width * expected->height; i++) {
        struct cell cell = screen->canvas.cells[i];
        struct cell wanted = expected->cells[i];
        if (cell.character != wanted.character || cell.role != wanted.role ||
            cell.is_selected != wanted.is_selected) {
            fprintf(stderr, "expected:\n%s\nfound:\n%s", expected_text, screen->text);
            fail_msg("row %d differs in column %d", i / expected->width, i % expected->width);
        }
    }
}

/* The oracle: an explorer that has no history and no caches, and is told all in texts. */
static void assert_like_fresh(struct screen *screen, struct source *source)
{
    struct explorer *explorer = screen->explorer;
    if (explorer->prompt.kind || explorer->pager.title)
        return;

    settle(screen);
    struct error error;
    struct query query;
    char *query_text = query_to_text(&explorer->adopted->query);
    assert_true(query_from_text(query_text, &query, &error));
    free(query_text);

    struct place place = explorer_take_place(explorer);
    char *text = place_format(&place);
    place_free(&place);
    assert_true(place_parse(&place, text, &error));
    free(text);

    struct engine *engine = engine_new();
    struct result *result = engine_run(engine, source, &query, NULL, &error);
    shared_release(engine);
    query_free(&query);
    if (!result)
        fail_msg("%s", error.message);

    struct screen *fresh = NEW(struct screen);
    fresh->explorer = explorer_new(result, explorer->identify, &fresh->progress);
    explorer_restore_place(fresh->explorer, &place);
    place_free(&place);
    canvas_copy(&fresh->canvas, &screen->canvas);
    settle(fresh);
    assert_cells(screen, &fresh->canvas, fresh->text);
    screen_close(fresh);
}

/* Whatever is open. The same source is as good as a newer one, since no stamp of a result stays. */
static void assert_renewal_moves_nothing(struct screen *screen)
{
    settle(screen);
    struct canvas before = { 0 };
    char *text = string_copy(screen->text);
    canvas_copy(&before, &screen->canvas);

    struct error error;
    assert_true(explorer_renew(screen->explorer, screen->explorer->result->source, &error));
    settle(screen);
    assert_cells(screen, &before, text);
    canvas_free(&before);
    free(text);
}

/* A click, a double one or a drag. Most start on a target, and may end outside the screen. */
static void use_mouse(struct player *player)
{
    struct screen *screen = player->screen;
    struct random *random = &player->random;
    const struct canvas *canvas = &screen->canvas;
    struct area area = canvas_area(canvas);
    if (canvas->targets.count > 0 && !random_one_in(random, 4))
        area = canvas->targets.items[random_below(random, canvas->targets.count)].area;
    struct user_input input = { .x = area.x + (int)random_below(random, (size_t)area.width),
                                .y = area.y + (int)random_below(random, (size_t)area.height) };

    static const key_code gestures[][4] = {
        { MOUSE_PRESS, MOUSE_RELEASE },
        { MOUSE_PRESS, MOUSE_RELEASE, MOUSE_PRESS, MOUSE_RELEASE },
        { MOUSE_PRESS, MOUSE_DRAG, MOUSE_DRAG, MOUSE_RELEASE },
        { MOUSE_DRAG, MOUSE_WHEEL_DOWN, MOUSE_RELEASE, MOUSE_WHEEL_UP },
    };
    const key_code *gesture = RANDOM_PICK(random, gestures);
    for (size_t i = 0; i < COUNT_OF(gestures[0]) && gesture[i] != 0; i++) {
        input.key = gesture[i];
        input.is_second |= i > 0 && input.key == MOUSE_PRESS;
        if (input.key == MOUSE_DRAG)
            input.x = (int)random_below(random, (size_t)canvas->width + 20) - 10;
        screen->progress.cancelled = random_one_in(random, 20);
        explorer_handle_input(screen->explorer, input, canvas);
        screen->progress.cancelled = false;
        if (random_one_in(random, 3))
            draw_somehow(player);
    }
}

static void press_at_random(struct player *player, int count)
{
    struct screen *screen = player->screen;
    struct explorer *explorer = screen->explorer;
    for (int i = 0; i < count; i++) {
        if (random_one_in(&player->random, 8))
            use_mouse(player);
        if (explorer->prompt.kind && random_one_in(&player->random, 2))
            type_something_sensible(player);
        const struct keymap *keymap =
            explorer->prompt.kind ? &prompt_keys : explorer_keys(explorer);
        key_code key = random_key(player, keymap);
        for (size_t bit = 0; bit < player->keymaps.count; bit++)
            player->seen |= (uint64_t)(player->keymaps.items[bit] == keymap) << bit;
        screen->progress.cancelled = random_one_in(&player->random, 20);
        struct user_input input = { .key =
                                        could_write_elsewhere(explorer, key) ? PRESS_ESCAPE : key };
        explorer_handle_input(explorer, input, &screen->canvas);
        screen->progress.cancelled = false;
        draw_somehow(player);

        if (explorer->selected != NO_ID)
            assert_true(outline_is_under_top(&explorer->outline, explorer->selected));
        if (random_one_in(&player->random, 30))
            assert_renewal_moves_nothing(screen);
        if (random_one_in(&player->random, 10))
            assert_like_fresh(screen, explorer->result->source);
    }
}

/* Takes over the screen. Each view that the trace offers gets its share of the keys. */
static void play_every_view(struct player *player, struct screen *screen, int keys_per_view)
{
    player->screen = screen;
    for (const struct view *const *view = views; *view; view++) {
        if (!view_is_offered(*view, screen->explorer->result->trace))
            continue;
        screen_play(screen, "<Esc><Esc>");
        screen->explorer->view = *view;
        press_at_random(player, keys_per_view);
    }
    screen_close(screen);
}

/* RANDOM_KEYS_SEED chooses another run, for a longer hunt. */
static struct player player_new(void)
{
    const char *seed = getenv("RANDOM_KEYS_SEED");
    return (struct player){ .random = { seed ? strtoull(seed, NULL, 10) : 1 },
                            .keymaps = keymaps_in_help_order() };
}

TEST(random_trees_and_the_demo_keep_a_selection)
{
    struct player player = player_new();
    for (int round = 0; round < 20; round++)
        play_every_view(&player, screen_open(result_at_random(&player.random)), 80);
    play_every_view(&player, screen_of_demo(), 120);
    ARRAY_FREE(player.keymaps);
}

/* NULL if this build lacks the format's library. */
static struct screen *open_files(const char *base, const char *first, const char *second)
{
    struct query query = { .base = string_copy(base) };
    string_list_add(&query.files, first);
    if (second)
        string_list_add(&query.files, second);

    struct error error;
    struct result *result = result_open(&query, trace_load, NULL, &error);
    query_free(&query);
    if (!result)
        assert_contains(error.message, "this build");
    return result ? screen_open(result) : NULL;
}

TEST(every_scope_gets_keys_on_small_traces_of_each_kind)
{
    static const char *const paths[] = {
        SEEDS "clr/collected", SEEDS "v8/allocations", SEEDS "counters/types",
        SEEDS "dhat/heap",     SEEDS "massif/peak",    SEEDS "perf/events",
    };
    struct player player = player_new();
    for (size_t round = 0; round < 3 * COUNT_OF(paths); round++) {
        const char *path = paths[round / 3];
        struct screen *screen =
            open_files(round % 3 == 1 ? path : NULL, path, round % 3 == 2 ? path : NULL);
        if (screen)
            play_every_view(&player, screen, 150);
    }
    for (size_t bit = 0; bit < player.keymaps.count; bit++) {
        const struct keymap *keymap = player.keymaps.items[bit];
        if (keymap != &moving_keys && keymap != &global_keys && !(player.seen >> bit & 1))
            fail_msg("no key was pressed %s", keymap->title);
    }
    ARRAY_FREE(player.keymaps);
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
    fprintf(out, "# strings: %zu\n# ips: %zu\n", COUNT_OF(names) + 1, COUNT_OF(names));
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

static void write_clr_log(FILE *out, struct random *random)
{
    unsigned count = 2 + random_below(random, 12);
    fputs("f 0 NATIVE FUNCTION ( UNKNOWN ARGUMENTS ) 0 0\nn 1 0\n", out);
    for (unsigned type = 1; type <= COUNT_OF(names); type++)
        fprintf(out, "t %u %u %s\nn %u 1 %u 16\n", type, type % 2, RANDOM_PICK(random, names),
                type + 1, type);
    for (unsigned object = 1; object <= count; object++)
        fprintf(out, "i %u\n! 7 0x%x000 %u\n", object, object, 2 + object % 5);
    fputs("r 0x1000\n", out);
    for (unsigned object = 1; object <= count; object++)
        fprintf(out, "o 0x%x000 %u 16 0x%x000 0x%x000\n", object, 1 + object % 5,
                1 + object % count, 1 + random_below(random, count));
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

/* As for a trace that grows, so even under a prompt. The oracle reads the files for itself. */
static void reload(struct screen *screen)
{
    struct error error;
    const struct result *old = screen->explorer->adopted;
    struct source *source = source_reopen(old->source, &old->query, NULL, &error);
    struct source *twin = source_reopen(old->source, &old->query, NULL, &error);
    assert_non_null(source);
    if (explorer_renew(screen->explorer, source, &error))
        assert_like_fresh(screen, twin);
    shared_release(source);
    shared_release(twin);
}

TEST(merges_and_diffs_whose_files_change_are_reloaded)
{
    static trace_writer *const writers[] = { write_heaptrack, write_perf_script, write_massif,
                                             write_clr_log };
    struct player player = player_new();
    for (size_t mode = 0; mode < 4 * COUNT_OF(writers); mode++) {
        write_traces(writers[mode / 4], &player.random);
        player.screen = open_files(mode & 2 ? "base" : NULL, "first", mode & 1 ? "second" : NULL);
        for (int round = 0; round < 10; round++) {
            press_at_random(&player, 60);
            write_traces(writers[mode / 4], &player.random);
            reload(player.screen);
            screen_play(player.screen, "<Esc><Esc>o<Tab>");
        }
        screen_close(player.screen);
    }
    ARRAY_FREE(player.keymaps);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_trees_and_the_demo_keep_a_selection),
        cmocka_unit_test(every_scope_gets_keys_on_small_traces_of_each_kind),
        cmocka_unit_test(merges_and_diffs_whose_files_change_are_reloaded),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
