#include "ui/picker.h"

#include "events.h"
#include "terminal/terminal.h"
#include "widgets/list.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
    GAP = 2,
    NOTE_ROWS = 4,
    NAME_COLUMNS = 24, /* that other columns give way to */
};

struct picker {
    struct picking *picking;
    struct terminal terminal;
    struct list list;
    bool has_ended;
    int fatal_signal;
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
    if (pen_room(&pen) >= NAME_COLUMNS + ENTRY_TIME_COLUMNS + GAP) {
        struct pen column = pen_take_left(&pen, ENTRY_TIME_COLUMNS + GAP);
        pen_text(&column, aside, row.time);
    }
    if (pen_room(&pen) >= NAME_COLUMNS + ENTRY_SIZE_COLUMNS + ENTRY_FORMAT_COLUMNS + 2 * GAP) {
        pen_column(&pen, role, ENTRY_SIZE_COLUMNS, row.size);
        pen_skip(&pen, GAP);
        struct pen column = pen_take_left(&pen, ENTRY_FORMAT_COLUMNS + GAP);
        pen_text(&column, aside, row.format);
    }
    pen_text(&pen, role, row.name);
}

static void draw_list(struct picker *picker, struct canvas *canvas, struct area area)
{
    const struct folder_survey *survey = picker->picking->survey;
    draw_row(pen_at(canvas, area_take_top(&area, area.height >= 3), 0), ROLE_HEADING,
             (struct row){ "MODIFIED", "SIZE", "FORMAT", "TRACE" });

    list_fit(&picker->list, survey->entries.count, area.height);
    for (size_t i = picker->list.first;
         i < MIN(survey->entries.count, picker->list.first + picker->list.page); i++) {
        const struct folder_entry *entry = &survey->entries.items[i];
        struct pen pen = pen_at(canvas, area, (int)(i - picker->list.first));
        pen.is_selected = i == picker->list.selected;
        draw_row(pen, ROLE_PLAIN,
                 (struct row){ folder_entry_time(entry).text, folder_entry_size(entry).text,
                               entry->format, entry->name });
    }
}

static void draw(struct picker *picker, struct canvas *canvas)
{
    const struct picking *picking = picker->picking;
    struct area area = { .width = canvas->width, .height = canvas->height };
    size_t count = picking->survey->entries.count;

    struct pen pen = pen_at(canvas, area_take_top(&area, area.height >= 4), 0);
    pen_clear(&pen, ROLE_TITLE);
    pen_print(&pen, ROLE_TITLE, " stackdive  %zu trace%s in this directory", count,
              text_plural(count));

    pen = pen_at(canvas, area_inset(area_take_bottom(&area, area.height >= 2)), 0);
    pen_text(&pen, ROLE_KEY, "Enter");
    pen_text(&pen, ROLE_PLAIN, " open  ");
    pen_text(&pen, ROLE_KEY, "q");
    pen_text(&pen, ROLE_PLAIN, " quit");

    if (picking->note) {
        int rows = canvas_rows_needed(canvas, picking->note, area_inset(area).width, NOTE_ROWS);
        canvas_wrap(canvas, area_inset(area_take_bottom(&area, MIN(rows, area.height / 2))),
                    ROLE_WARNING, picking->note);
    }
    draw_list(picker, canvas, area);
}

static void present(struct picker *picker)
{
    struct canvas canvas = { .is_ascii = picker->terminal.is_ascii };
    canvas_reset(&canvas, picker->terminal.width, picker->terminal.height);
    draw(picker, &canvas);
    terminal_present(&picker->terminal, &canvas);
    canvas_free(&canvas);
}

static void take_key(struct picker *picker, key_code key)
{
    enum action action = action_of_key(SCOPE_TREE, key);
    if (key == CONTROL('z')) {
        kill(0, SIGTSTP);
    } else if (key == CONTROL('l')) {
        terminal_repaint();
    } else if (!list_move(&picker->list, action, picker->picking->survey->entries.count)) {
        picker->picking->is_chosen = action == ACTION_ACCEPT;
        picker->has_ended = action == ACTION_ACCEPT || action == ACTION_QUIT;
    }
}

static void take_signal(struct picker *picker, int number)
{
    if (number == SIGWINCH) {
        terminal_update_size(&picker->terminal);
    } else if (number == SIGTSTP) {
        terminal_leave(&picker->terminal);
        events_raise_uncaught(SIGTSTP);
        terminal_return(&picker->terminal);
    } else {
        picker->has_ended = true;
        picker->fatal_signal = number;
    }
}

/* Keys typed after Enter are left for the explorer. */
static void wait_and_take(struct picker *picker, int events)
{
    struct pollfd sources[] = {
        { .fd = fileno(picker->terminal.keyboard), .events = POLLIN },
        { .fd = STDOUT_FILENO },
        { .fd = events, .events = POLLIN },
    };
    poll(sources, COUNT_OF(sources), -1);
    picker->has_ended = (sources[0].revents | sources[1].revents) & (POLLHUP | POLLERR | POLLNVAL);
    for (key_code key; !picker->has_ended && terminal_read_key(&picker->terminal, &key);)
        take_key(picker, key);
    for (int number; events_take(&number);)
        take_signal(picker, number);
}

bool ui_pick(struct picking *picking, struct error *error)
{
    struct picker picker = { .picking = picking, .list.selected = picking->selected };
    int events = events_open();
    if (events < 0)
        return error_set(error, "cannot list the traces: %s", strerror(errno));

    picking->is_chosen = false;
    bool is_open = terminal_open(&picker.terminal, picking->is_ascii, error);
    while (is_open && !picker.has_ended) {
        present(&picker);
        wait_and_take(&picker, events);
    }
    if (is_open)
        terminal_close(&picker.terminal);
    events_close();
    if (picker.fatal_signal != 0)
        raise(picker.fatal_signal);
    picking->selected = picker.list.selected;
    return is_open;
}
