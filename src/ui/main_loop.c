/* The main thread: it carries keys to the worker and screens back, and sleeps when there are none.
 */
#include "events.h"
#include "foreground.h"
#include "progress_screen.h"
#include "terminal/terminal.h"
#include "worker.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
    PROGRESS_MILLISECONDS = 100,
    PATIENCE_MILLISECONDS = 200, /* work that ends sooner shows no progress */
    SCREENS_AHEAD = 2, /* with more on their way to the terminal, keys wait and share a screen */
};

struct main_loop {
    struct terminal terminal;
    struct worker worker;
    int events;

    key_list typed; /* not yet given to the worker */
    struct canvas shown;
    bool needs_drawing;

    int link_delay; /* milliseconds for which work is held back, at most */

    bool is_busy;
    enum job job;
    int64_t job_start;

    bool has_ended;
    bool has_failed;
    int fatal_signal;
};

static void begin(struct main_loop *loop, enum job job)
{
    loop->worker.canvas.is_ascii = loop->terminal.is_ascii;
    canvas_reset(&loop->worker.canvas, loop->terminal.width, loop->terminal.height);
    loop->needs_drawing = false;
    loop->is_busy = true;
    loop->job = job;
    loop->job_start = clock_nanoseconds();
    worker_begin(&loop->worker, job);
}

static void give_work(struct main_loop *loop)
{
    bool user_waits = loop->typed.count > 0 || loop->needs_drawing;
    if (loop->is_busy && loop->job == JOB_IDLE_WORK && user_waits)
        loop->worker.progress.cancelled = true;
    loop->link_delay = pacing_delay(&loop->terminal.pacing, SCREENS_AHEAD);
    if (loop->is_busy || loop->link_delay > 0)
        return;

    if (user_waits) {
        key_list emptied = loop->worker.keys;
        loop->worker.keys = loop->typed;
        loop->typed = emptied;
        begin(loop, JOB_KEYS);
    } else if (explorer_has_idle_work(loop->worker.explorer)) {
        begin(loop, JOB_IDLE_WORK);
    }
}

static void run_program(struct main_loop *loop, struct explorer *explorer)
{
    struct error error;
    terminal_leave(&loop->terminal);
    if (!foreground_run(&explorer->program, fileno(loop->terminal.keyboard), &error))
        explorer_tell(explorer, ROLE_WARNING, "%s", error.message);
    terminal_return(&loop->terminal);
    string_list_free(&explorer->program);
    loop->needs_drawing = true;
}

static void take_result(struct main_loop *loop)
{
    worker_collect(&loop->worker);
    loop->is_busy = false;
    struct explorer *explorer = loop->worker.explorer;
    if (!explorer || explorer->wants_to_quit) {
        loop->has_ended = true;
        loop->has_failed = !explorer;
        return;
    }

    canvas_copy(&loop->shown, &loop->worker.canvas);
    pacing_before_screen(&loop->terminal.pacing);
    terminal_present(&loop->terminal, &loop->shown);
    pacing_after_screen(&loop->terminal.pacing);
    if (explorer->terminal_output)
        terminal_send(explorer->terminal_output);
    string_replace(&explorer->terminal_output, NULL);
    if (explorer->program.count > 0)
        run_program(loop, explorer);
}

static bool shows_progress(const struct main_loop *loop)
{
    int64_t patience =
        loop->job == JOB_LOAD ? 0 : PATIENCE_MILLISECONDS * NANOSECONDS_PER_MILLISECOND;
    return loop->is_busy && loop->job != JOB_IDLE_WORK &&
           clock_nanoseconds() - loop->job_start >= patience;
}

static void present_progress(struct main_loop *loop)
{
    struct canvas canvas = { .is_ascii = loop->terminal.is_ascii };
    int64_t elapsed = clock_nanoseconds() - loop->job_start;
    if (loop->job == JOB_LOAD) {
        canvas_reset(&canvas, loop->terminal.width, loop->terminal.height);
        const string_list *files = &loop->worker.query->files;
        char *name = files->count > 1 ? string_format("%zu files", files->count)
                                      : string_copy(files->items[0]);
        draw_loading(&canvas, name, &loop->worker.progress, elapsed);
        free(name);
    } else {
        canvas_copy(&canvas, &loop->shown);
        draw_working(&canvas, &loop->worker.progress, elapsed);
    }
    terminal_present(&loop->terminal, &canvas);
    canvas_free(&canvas);
}

static void take_key(struct main_loop *loop, key_code key)
{
    bool is_loading = loop->is_busy && loop->job == JOB_LOAD;
    if (key == CONTROL('z')) {
        kill(0, SIGTSTP);
    } else if (key == CONTROL('l')) {
        terminal_repaint();
        loop->needs_drawing = true;
    } else if (is_loading && (key == CONTROL('c') || key == 'q')) {
        loop->has_ended = true;
    } else if (!is_loading && shows_progress(loop) &&
               (key == CONTROL('c') || key == PRESS_ESCAPE)) {
        loop->worker.progress.cancelled = true;
        loop->typed.count = 0;
    } else {
        ARRAY_PUSH(loop->typed, key);
    }
}

static void take_event(struct main_loop *loop, int event)
{
    if (event == EVENT_WORK_DONE) {
        take_result(loop);
    } else if (event == SIGWINCH) {
        terminal_update_size(&loop->terminal);
        loop->needs_drawing = true;
    } else if (event == SIGTSTP) {
        terminal_leave(&loop->terminal);
        events_raise_uncaught(SIGTSTP);
        terminal_return(&loop->terminal);
        loop->needs_drawing = true;
    } else {
        loop->has_ended = true;
        loop->fatal_signal = event;
    }
}

/* In milliseconds; -1 is until something happens. */
static int longest_sleep(const struct main_loop *loop)
{
    if (loop->is_busy && loop->job != JOB_IDLE_WORK)
        return PROGRESS_MILLISECONDS;
    return loop->link_delay > 0 ? loop->link_delay : -1;
}

static void wait_and_take(struct main_loop *loop)
{
    struct pollfd sources[] = {
        { .fd = fileno(loop->terminal.keyboard), .events = POLLIN },
        { .fd = loop->events, .events = POLLIN },
        { .fd = STDOUT_FILENO },
    };
    int ready = poll(sources, COUNT_OF(sources), longest_sleep(loop));
    if (ready == 0 && shows_progress(loop))
        present_progress(loop);

    /* A hang-up shows here even when no SIGHUP is sent or it is blocked. */
    if ((sources[0].revents | sources[2].revents) & (POLLHUP | POLLERR | POLLNVAL)) {
        loop->has_ended = true;
        return;
    }
    for (key_code key; sources[0].revents && terminal_read_key(&loop->terminal, &key);)
        take_key(loop, key);
    for (int event; !loop->has_ended && events_take(&event);)
        take_event(loop, event);
}

bool ui_explore(const struct query *query, struct ui_options options, struct error *error)
{
    struct main_loop loop = { .events = events_open() };
    if (loop.events < 0)
        return error_set(error, "cannot start the explorer: %s", strerror(errno));
    if (!terminal_open(&loop.terminal, options.is_ascii, error)) {
        events_close();
        return false;
    }

    worker_start(&loop.worker, query, options);
    begin(&loop, JOB_LOAD);
    while (!loop.has_ended) {
        give_work(&loop);
        wait_and_take(&loop);
    }

    terminal_close(&loop.terminal);
    worker_stop(&loop.worker);
    events_close();
    canvas_free(&loop.shown);
    ARRAY_FREE(loop.typed);
    if (loop.fatal_signal != 0)
        raise(loop.fatal_signal);
    if (loop.has_failed)
        *error = loop.worker.error;
    return !loop.has_failed;
}
