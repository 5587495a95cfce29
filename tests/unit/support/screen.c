#include "screen.h"

#include "files.h"
#include "folded.h"
#include "test.h"

#include "readers/identify.h"
#include "readers/load.h"

#include <locale.h>

static void write_row(FILE *out, const struct cell *cells, int width)
{
    while (width > 0 && cells[width - 1].character == ' ')
        width--;
    for (int x = 0; x < width; x++) {
        char bytes[5];
        text_encode_character(cells[x].character, bytes);
        fputs(bytes, out);
        text_encode_character(cells[x].accent, bytes);
        fputs(bytes, out);
    }
}

static char *canvas_text(const struct canvas *canvas, bool marks_selection)
{
    struct text_stream text;
    FILE *out = text_stream_open(&text);
    for (int y = 0; y < canvas->height; y++) {
        const struct cell *row = &canvas->cells[(ptrdiff_t)y * canvas->width];
        if (marks_selection)
            fputc(row->is_selected ? '>' : '|', out);
        write_row(out, row, canvas->width);
        fputc('\n', out);
    }
    return text_stream_close(&text);
}

void screen_draw(struct screen *screen)
{
    canvas_reset(&screen->canvas, screen->canvas.width, screen->canvas.height);
    explorer_update(screen->explorer, &screen->canvas);
    explorer_draw(screen->explorer, &screen->canvas);
    string_replace(&screen->text, canvas_text(&screen->canvas, false));
}

void screen_resize(struct screen *screen, int width, int height)
{
    canvas_reset(&screen->canvas, width, height);
    for (screen_draw(screen); screen->explorer->idle_work; screen_draw(screen))
        screen->explorer->idle_work(screen->explorer);
}

struct screen *screen_open(struct result *result)
{
    assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
    unsetenv("TMUX");

    struct screen *screen = NEW(struct screen);
    screen->explorer = explorer_new(result, file_identify, &screen->progress);
    screen_resize(screen, 80, 24);
    return screen;
}

struct screen *screen_of_folded(const char *folded)
{
    return screen_open(result_from_folded(folded));
}

struct screen *screen_of_file(const char *path)
{
    struct query query = { 0 };
    struct error error;
    string_list_add(&query.files, path);
    struct result *result = result_open(&query, trace_load, NULL, &error);
    query_free(&query);
    if (!result)
        fail_msg("%s", error.message);
    return screen_open(result);
}

struct screen *screen_of_demo(void)
{
    return screen_of_file(TESTS_FOLDER "/demo/demo.zst");
}

void screen_close(struct screen *screen)
{
    explorer_free(screen->explorer);
    canvas_free(&screen->canvas);
    free(screen->text);
    free(screen);
}

void screen_press(struct screen *screen, key_code key)
{
    explorer_handle_key(screen->explorer, key);
    screen_resize(screen, screen->canvas.width, screen->canvas.height);
}

static key_code next_key(const char **script)
{
    for (key_code key = 1; **script == '<' && key < PRESS_DIGIT;
         key = key == PRESS_BACKSPACE ? PRESS_UP : key + 1) {
        char name[sizeof(struct key_label) + 2];
        snprintf(name, sizeof name, "<%s>", key_label(key).text);
        if (strlen(name) > 3 && text_starts_with(*script, name)) {
            *script += strlen(name);
            return key;
        }
    }
    return text_next_character(script);
}

void screen_play(struct screen *screen, const char *script)
{
    while (*script)
        screen_press(screen, next_key(&script));
}

char *screen_selection(const struct screen *screen)
{
    const struct outline_row *row = explorer_selected_row(screen->explorer);
    return row ? path_format(screen->explorer->result->tree, row->node) : string_copy("");
}

void assert_snapshot(const struct screen *screen, const char *name)
{
    char *path = string_format(TESTS_FOLDER "/snapshots/%s.txt", name);
    char *actual = canvas_text(&screen->canvas, true);
    if (getenv("WRITE_SNAPSHOTS"))
        file_write(path, span_of(actual));

    char *expected = file_read(path);
    if (strcmp(actual, expected) != 0) {
        fprintf(stderr, "expected:\n%s\nfound:\n%s", expected, actual);
        fail_msg("%s differs; if that is meant, run `make snapshots`", path);
    }
    free(expected);
    free(actual);
    free(path);
}
