#include "ui/picker.h"

#include "terminal/console.h"
#include "views/view.h"
#include "widgets/list.h"

enum {
    GAP = 2,
    NOTE_ROWS = 4,
    NAME_COLUMNS = 24, /* that other columns give way to */
};

struct picker {
    struct picking *picking;
    struct console console;
    struct list list;
    struct canvas canvas;
};

struct row {
    const char *time;
    const char *size;
    const char *format;
    const char *name;
};

static void draw_row(struct pen pen, enum role role, struct row row)
{
    enum role aside = role == ROLE_PLAIN ? ROLE_FAINT : role;
    pen_clear(&pen, role);
    pen_skip(&pen, 1);
    if (pen_room(&pen) >= NAME_COLUMNS + ENTRY_TIME_COLUMNS + GAP)
        pen_left_column(&pen, aside, ENTRY_TIME_COLUMNS + GAP, row.time);
    if (pen_room(&pen) >= NAME_COLUMNS + ENTRY_SIZE_COLUMNS + ENTRY_FORMAT_COLUMNS + 2 * GAP) {
        pen_column(&pen, role, ENTRY_SIZE_COLUMNS, row.size);
        pen_skip(&pen, GAP);
        pen_left_column(&pen, aside, ENTRY_FORMAT_COLUMNS + GAP, row.format);
    }
    pen_text(&pen, role, row.name);
}

static void draw_list(struct picker *picker, struct canvas *canvas, struct area area)
{
    const struct folder_survey *survey = picker->picking->survey;
    draw_row(pen_at(canvas, area_take_top(&area, area.height >= 3), 0), ROLE_HEADING,
             (struct row){ "MODIFIED", "SIZE", "FORMAT", "TRACE" });

    list_fit(&picker->list, survey->entries.count, area.height);
    for (size_t i = picker->list.first; i < picker->list.end; i++) {
        const struct folder_entry *entry = &survey->entries.items[i];
        draw_row(list_pen(&picker->list, i, canvas, area), ROLE_PLAIN,
                 (struct row){ folder_entry_time(entry).text, folder_entry_size(entry).text,
                               entry->format, entry->name });
    }
}

static void draw(struct picker *picker, struct canvas *canvas)
{
    const struct picking *picking = picker->picking;
    struct area area = canvas_area(canvas);
    size_t count = picking->survey->entries.count;

    struct pen pen = pen_at(canvas, area_take_top(&area, area.height >= 4), 0);
    pen_clear(&pen, ROLE_TITLE);
    pen_print(&pen, ROLE_TITLE, " stackdive  %zu trace%s in this directory", count,
              text_plural(count));

    pen = pen_at(canvas, area_inset(area_take_bottom(&area, area.height >= 2)), 0);
    pen_hint(&pen, "Enter", "open");
    pen_hint(&pen, "q", "quit");

    if (picking->note) {
        int rows = canvas_rows_needed(canvas, picking->note, area_inset(area).width, NOTE_ROWS);
        canvas_wrap(canvas, area_inset(area_take_bottom(&area, MIN(rows, area.height / 2))),
                    ROLE_WARNING, picking->note);
    }
    draw_list(picker, canvas, area);
}

static void present(struct picker *picker)
{
    const struct terminal *terminal = &picker->console.terminal;
    picker->canvas.is_ascii = terminal->is_ascii;
    canvas_reset(&picker->canvas, terminal->width, terminal->height);
    draw(picker, &picker->canvas);
    terminal_present(terminal, &picker->canvas);
}

static void take_key(struct picker *picker, struct user_input input)
{
    enum action action = action_of_key(tree_view.keys, input.key);
    struct target target = canvas_target_at(&picker->canvas, input.x, input.y);
    if (target.kind == TARGET_ITEM && input.key == MOUSE_PRESS)
        picker->list.selected = target.item;
    if (target.kind == TARGET_ITEM && input.key == MOUSE_RELEASE && input.is_second)
        action = ACTION_ACCEPT;

    if (!list_move(&picker->list, action, picker->picking->survey->entries.count)) {
        picker->picking->is_chosen = action == ACTION_ACCEPT;
        picker->console.has_ended = action == ACTION_ACCEPT || action == ACTION_QUIT;
    }
}

/* Screens are not paced: the wait for receipts would swallow keys typed for the explorer. */
bool ui_pick(struct picking *picking, struct error *error)
{
    struct picker picker = { .picking = picking, .list.selected = picking->selected };
    picking->is_chosen = false;
    if (!console_open(&picker.console, picking->terminal, error))
        return false;

    while (!picker.console.has_ended) {
        present(&picker);
        console_wait(&picker.console, -1);
        for (struct user_input input; console_take_key(&picker.console, &input);)
            take_key(&picker, input);
        console_take_events(&picker.console);
    }
    canvas_free(&picker.canvas);
    console_close(&picker.console);
    picking->selected = picker.list.selected;
    return true;
}
