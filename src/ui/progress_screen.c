#include "progress_screen.h"

#include "base/units.h"
#include "widgets/glyphs.h"

#include <sys/stat.h>

enum {
    BAR_COLUMNS = 60,
    UPDATING_COLUMNS = 26, /* enough to cover the format and the duration */
};

static void draw_bar(struct pen *pen, int columns, uint64_t done, uint64_t total)
{
    if (total == 0)
        return;
    double share = MIN((double)done / (double)total, 1);
    pen_text(pen, ROLE_FAINT, "[");
    pen_bar(pen, ROLE_BAR, columns, share);
    pen_text(pen, ROLE_FAINT, "]");
    pen_print(pen, ROLE_PLAIN, " %3.0f%%  ", share * 100);
}

static void draw_rate(struct pen pen, uint64_t done, uint64_t total, int64_t nanoseconds)
{
    double rate = (double)done / ((double)MAX(nanoseconds, 1) / (double)NANOSECONDS_PER_SECOND);
    pen_text(&pen, ROLE_PLAIN, format_bytes((int64_t)done).text);
    if (total > 0)
        pen_print(&pen, ROLE_PLAIN, " of %s", format_bytes((int64_t)total).text);
    pen_print(&pen, ROLE_PLAIN, ", %s/s", format_bytes((int64_t)rate).text);
    if (done > 0 && total > done)
        pen_print(&pen, ROLE_PLAIN, ", %.0f s left", MAX((double)(total - done) / rate, 1));
}

void draw_loading(struct canvas *canvas, const string_list *files, const struct progress *progress,
                  int64_t nanoseconds)
{
    uint64_t done = progress->done;
    uint64_t total = progress->total;
    struct area area = area_inset(canvas_area(canvas));
    area_take_top(&area, (area.height - 5) / 2);

    struct pen pen = pen_at(canvas, area, 0);
    if (files->count > 1)
        pen_print(&pen, ROLE_STRONG, "Loading %zu files", files->count);
    else
        pen_print(&pen, ROLE_STRONG, "Loading %s",
                  text_equals(files->items[0], "-") ? "standard input" : files->items[0]);
    pen = pen_at(canvas, area, 1);
    draw_bar(&pen, CLAMP(area.width - 10, 1, BAR_COLUMNS), done, total);
    if (progress->counts_bytes)
        draw_rate(pen_at(canvas, area, 2), done, total, nanoseconds);
    pen = pen_at(canvas, area, 4);
    pen_hint(&pen, "q", "cancel");
}

void draw_waiting(struct canvas *canvas, const string_list *files, const struct ui_program *program)
{
    struct area area = area_inset(canvas_area(canvas));
    area_take_top(&area, (area.height - 5) / 2);

    struct pen pen = pen_at(canvas, area, 0);
    struct stat status;
    bool is_folder = stat(files->items[0], &status) == 0 && S_ISDIR(status.st_mode);
    pen_print(&pen, ROLE_STRONG, "Waiting for the first %s %s", is_folder ? "dump in" : "bytes of",
              files->items[0]);
    pen = pen_at(canvas, area, 1);
    pen_text(&pen, ROLE_PLAIN,
             program ? (is_folder ? "One is taken as the program allocates."
                                  : "A quiet program sends them within 3 s.")
             : is_folder
                 ? "It must be named as jemalloc, gperftools or Node.js names it."
                 : "Plain heaptrack writes minutes late; stackdive record, twice a second.");
    pen = pen_at(canvas, area, 2);
    if (program && program->output_path)
        pen_print(&pen, ROLE_PLAIN, "Its output goes to %s", program->output_path);

    pen = pen_at(canvas, area, 4);
    if (program && program->is_ours)
        pen_hint(&pen, "K", "stop the program");
    pen_hint(&pen, "q", !program ? "cancel" : program->is_ours ? "leave it recording" : "detach");
}

void draw_working(struct canvas *canvas, const struct progress *progress, int64_t nanoseconds)
{
    struct pen pen = pen_at(canvas, canvas_area(canvas), canvas->height - 1);
    canvas->cursor_x = -1;
    pen_clear(&pen, ROLE_PLAIN);
    pen_print(&pen, ROLE_STRONG, " Working, %.1f s  ",
              (double)nanoseconds / (double)NANOSECONDS_PER_SECOND);
    if (progress->done < progress->total) /* else the part that counts its steps is over */
        draw_bar(&pen, BAR_COLUMNS / 3, progress->done, progress->total);
    pen_hint(&pen, "Esc", "cancel");
}

void draw_updating(struct canvas *canvas, int64_t nanoseconds)
{
    /* A notice that is there already, as of a search for names, says more. */
    for (int x = 0; x < canvas->width && canvas->height > 0; x++)
        if (canvas->cells[x].role == ROLE_WARNING)
            return;

    struct pen pen = pen_at(canvas, canvas_area(canvas), 0);
    pen = pen_take_right(&pen, UPDATING_COLUMNS);
    pen_clear(&pen, ROLE_TITLE);
    pen_right_print(&pen, ROLE_WARNING, "updating, %.1f s ",
                    (double)nanoseconds / (double)NANOSECONDS_PER_SECOND);
}
