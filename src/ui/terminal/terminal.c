#include "curses_parts.h"

#include "rescue.h"
#include "terminfo.h"

#include <errno.h>
#include <langinfo.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <term.h>
#include <unistd.h>

enum {
    LARGEST_SIDE = 2000,
    LONGEST_JOINED_GAP = 30,
};

/* "" for one that the terminal lacks. */
static const char *capability(const char *name)
{
    const char *value = tigetstr(name);
    return value ? value : "";
}

static bool can_address_cursor(const char *type)
{
    int status;
    if (!type || setupterm(type, STDOUT_FILENO, &status) != OK)
        return false;
    bool can = *capability("cup");
    del_curterm(cur_term);
    return can;
}

/* A server often lacks the entry for a new terminal, and they all understand the basics. */
static SCREEN *start_screen(FILE *keyboard)
{
    if (can_address_cursor(getenv("TERM")))
        return newterm(NULL, stdout, keyboard);

    char *own_setting = string_copy(getenv("TERMINFO"));
    setenv("TERMINFO", FALLBACK_TERMINFO, 1);
    SCREEN *screen = newterm(FALLBACK_TERM, stdout, keyboard);
    if (own_setting)
        setenv("TERMINFO", own_setting, 1);
    else
        unsetenv("TERMINFO");
    free(own_setting);
    return screen;
}

static void arm_rescue(const struct terminal *terminal)
{
    char *reset = string_format("%s%s%s%s%s\r\n", terminal->has_mouse ? MOUSE_REPORTS_OFF : "",
                                capability("sgr0"), capability("cnorm"), capability("rmkx"),
                                capability("rmcup"));
    rescue_arm(reset);
    free(reset);
}

/* Due after the modes are set, which stops a job in the background before it takes the mouse. */
static void take_mouse(const struct terminal *terminal)
{
    if (terminal->has_mouse)
        terminal_send(MOUSE_REPORTS_ON);
}

bool terminal_open(struct terminal *terminal, struct terminal_options options, struct error *error)
{
    *terminal = (struct terminal){
        .keyboard = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re"),
        .is_ascii = options.is_ascii || strcmp(nl_langinfo(CODESET), "UTF-8") != 0,
    };
    if (!terminal->keyboard)
        return error_set(
            error, "cannot read keys from /dev/tty (%s); use 'ssh -t', or 'stackdive summary'",
            strerror(errno));

    rescue_save_modes();
    terminal->screen = start_screen(terminal->keyboard);
    if (!terminal->screen)
        return error_set(error,
                         "cannot drive this terminal; set TERM=xterm, or use 'stackdive summary'");

    /* Many entries omit the mouse, and an ANSI terminal ignores modes that it does not know. */
    terminal->has_mouse = !options.leaves_mouse && text_starts_with(capability("cup"), "\033[");
    arm_rescue(terminal);
    keyboard_start();
    take_mouse(terminal);
    idlok(stdscr, TRUE);
    terminal->has_colour = theme_start();
    /* Terminfo lists no status report, but terminals that tell their cursor's place have one. */
    terminal->pacing.should_probe = strcmp(capability("u7"), "\033[6n") == 0;
    terminal->pacing.may_have_rival = terminal->keyboard != stdin;
    terminal_update_size(terminal);
    return true;
}

void terminal_close(struct terminal *terminal)
{
    if (!isendwin())
        terminal_leave(terminal);
    delscreen(terminal->screen);
    if (terminal->keyboard != stdin)
        fclose(terminal->keyboard);
}

/* A receipt that came later would be typed into the next program. */
static void collect_receipts(struct terminal *terminal)
{
    struct pollfd source = { .fd = fileno(terminal->keyboard), .events = POLLIN };
    for (int delay; (delay = pacing_delay(&terminal->pacing, 0)) > 0;) {
        if (poll(&source, 1, delay) > 0 && source.revents != POLLIN)
            return;
        struct user_input dropped;
        terminal_read_key(terminal, &dropped);
    }
}

void terminal_guard_keys(struct terminal *terminal, bool has_rival)
{
    key_guard_set(&terminal->guard, fileno(terminal->keyboard), has_rival);
    terminal->pacing.may_have_rival |= has_rival;
}

void terminal_leave(struct terminal *terminal)
{
    terminal_guard_keys(terminal, false);
    if (terminal->has_mouse) {
        /* Reports that are still on their way come before this receipt, and go with it. */
        terminal_send(MOUSE_REPORTS_OFF);
        pacing_after_screen(&terminal->pacing);
    }
    collect_receipts(terminal);
    endwin();
    rescue_arm(NULL);
}

void terminal_return(struct terminal *terminal)
{
    arm_rescue(terminal);
    refresh();
    take_mouse(terminal);
    terminal_update_size(terminal);
}

void terminal_reclaim(struct terminal *terminal)
{
    terminal_guard_keys(terminal, false);
    reset_prog_mode();
    take_mouse(terminal);
    terminal_update_size(terminal);
}

void terminal_repaint(void)
{
    clearok(curscr, TRUE);
}

void terminal_update_size(struct terminal *terminal)
{
    struct winsize size;
    bool is_known =
        ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0;
    if (is_known &&
        resize_term(MIN(size.ws_row, LARGEST_SIDE), MIN(size.ws_col, LARGEST_SIDE)) == ERR)
        memory_require(NULL);
    getmaxyx(stdscr, terminal->height, terminal->width);
    terminal_repaint();
}

static void put_cell(const struct cell *cell, struct look look, int y, int x)
{
    const wchar_t characters[] = { (wchar_t)cell->character, (wchar_t)cell->accent, L'\0' };
    cchar_t complex;
    setcchar(&complex, characters, look.attributes, look.pair, NULL);
    mvadd_wch(y, x, &complex);
}

/* Each change of look costs some ten bytes, so a short gap keeps the look of the text before it. */
static void put_row(const struct terminal *terminal, const struct cell *row, int width, int y)
{
    for (int x = 0; x < width;) {
        int end = x;
        while (end < width && row[end].character == ' ' && !row[end].accent &&
               !theme_marks_blanks(&row[end]))
            end++;
        bool is_joined = x > 0 && end < width && end - x <= LONGEST_JOINED_GAP &&
                         !theme_marks_blanks(&row[x - 1]);
        for (int gap = x; is_joined && gap < end; gap++)
            put_cell(&row[gap], theme_look(&row[x - 1], terminal->has_colour), y, gap);
        if (end < width && row[end].character != 0)
            put_cell(&row[end], theme_look(&row[end], terminal->has_colour), y, end);
        x = end + 1;
    }
}

void terminal_present(const struct terminal *terminal, const struct canvas *canvas)
{
    erase();
    for (int y = 0; y < MIN(canvas->height, terminal->height); y++)
        put_row(terminal, &canvas->cells[(ptrdiff_t)y * canvas->width],
                MIN(canvas->width, terminal->width), y);

    bool shows_cursor = canvas->cursor_x >= 0;
    leaveok(stdscr, !shows_cursor);
    curs_set(shows_cursor);
    if (shows_cursor)
        move(canvas->cursor_y, canvas->cursor_x);
    refresh();
}

void terminal_send(const char *sequence)
{
    fputs(sequence, stdout);
    fflush(stdout);
}
