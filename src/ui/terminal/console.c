#include "console.h"

#include "events.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

bool console_open(struct console *console, struct terminal_options options, struct error *error)
{
    *console = (struct console){ .events = events_open() };
    if (console->events < 0)
        return error_set(error, "cannot start the explorer: %s", strerror(errno));

    bool is_open = terminal_open(&console->terminal, options, error);
    if (!is_open)
        events_close();
    return is_open;
}

void console_close(struct console *console)
{
    terminal_close(&console->terminal);
    events_close();
    if (console->fatal_signal != 0)
        raise(console->fatal_signal);
}

void console_wait(struct console *console, int milliseconds)
{
    struct pollfd sources[] = {
        { .fd = fileno(console->terminal.keyboard), .events = POLLIN },
        { .fd = STDOUT_FILENO },
        { .fd = console->events, .events = POLLIN },
    };
    if (console->terminal.guard.is_on &&
        (milliseconds < 0 || milliseconds > KEY_GUARD_MILLISECONDS))
        milliseconds = KEY_GUARD_MILLISECONDS;
    poll(sources, COUNT_OF(sources), milliseconds);
    key_guard_fetch(&console->terminal.guard);

    /* A hang-up shows here even when no SIGHUP is sent or it is blocked. */
    if ((sources[0].revents | sources[1].revents) & (POLLHUP | POLLERR | POLLNVAL))
        console->has_ended = true;
}

bool console_take_key(struct console *console, struct user_input *input)
{
    while (!console->has_ended && terminal_read_key(&console->terminal, input)) {
        if (input->key == CONTROL('z')) {
            kill(0, SIGTSTP);
        } else if (input->key == CONTROL('l')) {
            terminal_repaint();
            console->needs_drawing = true;
        } else {
            return true;
        }
    }
    return false;
}

static void take_signal(struct console *console, int number)
{
    console->needs_drawing = true;
    if (number == SIGWINCH) {
        terminal_update_size(&console->terminal);
    } else if (number == SIGCONT) {
        terminal_reclaim(&console->terminal);
    } else if (number == SIGTSTP) {
        terminal_leave(&console->terminal);
        events_raise_uncaught(SIGTSTP);
        terminal_return(&console->terminal);
    } else {
        console->has_ended = true;
        console->fatal_signal = number;
    }
}

bool console_take_events(struct console *console)
{
    bool is_work_done = false;
    for (int event; !console->has_ended && events_take(&event);) {
        if (event == EVENT_WORK_DONE)
            is_work_done = true;
        else
            take_signal(console, event);
    }
    return is_work_done && !console->has_ended;
}
