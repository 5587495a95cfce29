/* The main thread: it carries keys to the worker and screens back, and otherwise sleeps. */
#include "io/launch.h"
#include "loading.h"
#include "progress_screen.h"
#include "terminal/console.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

enum {
    PROGRESS_MILLISECONDS = 100,
    SCREENS_AHEAD = 2, /* with more on their way to the terminal, keys wait and share a screen */
    INHERITED_DESCRIPTORS = 64, /* bash counts those of <(command) down from 63 */
    NEWS_MILLISECONDS = 50,     /* between looks at a feed */
    END_MILLISECONDS = 4,       /* the same while finished files are read, or names are near */
    NAMES_SETBACKS = 2, /* keys may put off showing new names so often, and then wait for that */
};

/* Work that ends sooner shows no progress. */
static const int64_t patience_milliseconds[] = {
    [JOB_LOAD] = 100,  [JOB_KEYS] = 200,       [JOB_IDLE_WORK] = 500, [JOB_RENEWAL] = 1500,
    [JOB_NAMES] = 500, [JOB_COMPLETION] = 500, [JOB_REOPENING] = 500,
};

/* Between renewals; and after a cursor has moved, lest rows change places under it. */
#define RENEWAL_PERIOD (400 * NANOSECONDS_PER_MILLISECOND)
#define CURSOR_REST (1200 * NANOSECONDS_PER_MILLISECOND)

/* Between screens that differ only in how much has been read. */
#define READING_PERIOD (200 * NANOSECONDS_PER_MILLISECOND)

struct main_loop {
    struct console console;
    struct worker worker;
    input_list typed; /* not yet given to the worker */
    struct canvas shown;
    bool has_rival; /* for the keys: the source of a pipe, until that ends */
    int link_delay; /* milliseconds for which work is held back, at most */

    bool is_busy;
    enum job job;
    int64_t job_start;
    int64_t progress_due;
    bool shows_progress;
    int64_t renewal_due; /* the earliest time for the next one */
    int names_setbacks;
    bool quits_at_once; /* during this job, since the explorer would take q and ask nothing */
};

static bool is_reading(const struct main_loop *loop)
{
    return loop->worker.explorer->live.state == LIVE_READING;
}

static bool would_quit_at_once(const struct explorer *explorer)
{
    return !explorer_has_prompt(explorer) && !explorer->pager.title && !explorer->panel &&
           !rule_list_has_unsaved(&explorer_query(explorer)->rules);
}

static void begin(struct main_loop *loop, enum job job)
{
    loop->quits_at_once = job == JOB_COMPLETION && would_quit_at_once(loop->worker.explorer);
    const struct terminal *terminal = &loop->console.terminal;
    loop->worker.canvas.is_ascii = terminal->is_ascii;
    canvas_reset(&loop->worker.canvas, terminal->width, terminal->height);
    loop->console.needs_drawing = false;
    loop->is_busy = true;
    loop->job = job;
    loop->job_start = clock_nanoseconds();
    loop->progress_due = loop->job_start + patience_milliseconds[job] * NANOSECONDS_PER_MILLISECOND;
    loop->shows_progress = false;
    worker_begin(&loop->worker, job);
}

static bool is_doing(const struct main_loop *loop, enum job job)
{
    return loop->is_busy && loop->job == job;
}

static bool awaits_news(const struct main_loop *loop)
{
    const struct live *live = &loop->worker.explorer->live;
    return live_is_growing(live) && !live->is_paused;
}

static bool is_renewal_due(struct main_loop *loop)
{
    const struct live *live = &loop->worker.explorer->live;
    int64_t now = clock_nanoseconds();
    bool are_charts_owed = live->charts_rest && !live_must_rest_charts(live, now);
    return awaits_news(loop) &&
           (live->wants_mark ||
            (now >= loop->renewal_due &&
             (following_has_news(&loop->worker.following, live) || are_charts_owed)));
}

/* Slow renewals come less often: they take a third of a core from a program, less from a load. */
static void schedule_renewal(struct main_loop *loop, struct live *live)
{
    int64_t now = clock_nanoseconds();
    int64_t spacing = (is_reading(loop) ? 30 : 3) * (now - loop->job_start);
    if (loop->job == JOB_RENEWAL && !loop->worker.progress.cancelled)
        loop->renewal_due = loop->job_start + MAX(RENEWAL_PERIOD, spacing);
    if (live->has_moved)
        loop->renewal_due = MAX(loop->renewal_due, now + CURSOR_REST);
    live->has_moved = false;
}

static bool gives_way_to_keys(const struct main_loop *loop)
{
    return job_yields_to_keys(loop->job) &&
           (loop->job != JOB_NAMES || loop->names_setbacks < NAMES_SETBACKS);
}

static bool are_names_due(const struct main_loop *loop)
{
    return names_are_due(loop->worker.explorer) &&
           (!awaits_news(loop) || clock_nanoseconds() >= loop->renewal_due);
}

/* Quick names would outdate the charts at once, and the finding that quotes them. */
static bool are_names_near(const struct main_loop *loop)
{
    const struct explorer *explorer = loop->worker.explorer;
    return explorer->names.is_pending && !explorer->names.is_declined &&
           !name_search_is_slow(&explorer->names) && !live_is_growing(&explorer->live) &&
           !explorer_has_prompt(explorer);
}

static bool is_header_stale(const struct main_loop *loop)
{
    int64_t age = clock_nanoseconds() - loop->job_start;
    return is_reading(loop)
               ? age > READING_PERIOD
               : name_search_is_slow(&loop->worker.explorer->names) && age > RENEWAL_PERIOD;
}

static void give_work(struct main_loop *loop)
{
    bool user_waits = loop->typed.count > 0 || loop->console.needs_drawing;
    if (loop->is_busy && gives_way_to_keys(loop) && user_waits)
        loop->worker.progress.cancelled = true;
    loop->link_delay = pacing_delay(&loop->console.terminal.pacing, SCREENS_AHEAD);
    if (loop->is_busy || loop->link_delay > 0)
        return;

    if (user_waits) {
        input_list emptied = loop->worker.keys;
        loop->worker.keys = loop->typed;
        loop->typed = emptied;
        if (loop->worker.keys.count > 0 && !loop->console.terminal.guard.is_on)
            pacing_take_key(&loop->console.terminal.pacing);
        begin(loop, JOB_KEYS);
    } else if (is_reading(loop) && following_has_read_all(&loop->worker.following)) {
        begin(loop, JOB_COMPLETION);
    } else if (are_names_due(loop)) {
        begin(loop, loading_can_reopen(&loop->worker) ? JOB_REOPENING : JOB_NAMES);
    } else if (is_renewal_due(loop)) {
        begin(loop, JOB_RENEWAL);
    } else if (loop->worker.explorer->idle_work && !are_names_near(loop)) {
        begin(loop, JOB_IDLE_WORK);
    } else if (is_header_stale(loop)) {
        begin(loop, JOB_KEYS);
    }
}

static void run_program(struct console *console, struct explorer *explorer)
{
    struct error error;
    terminal_leave(&console->terminal);
    if (!run_in_foreground(&explorer->program, fileno(console->terminal.keyboard), &error))
        explorer_tell(explorer, ROLE_WARNING, "%s; set EDITOR", error.message);
    terminal_return(&console->terminal);
    string_list_free(&explorer->program);
    console->needs_drawing = true;
}

static void present_screen(struct main_loop *loop, struct explorer *explorer)
{
    struct terminal *terminal = &loop->console.terminal;
    canvas_copy(&loop->shown, &loop->worker.canvas);
    pacing_before_screen(&terminal->pacing);
    terminal_present(terminal, &loop->shown);
    pacing_after_screen(&terminal->pacing);
    if (explorer->terminal_output)
        terminal_send(explorer->terminal_output);
    string_replace(&explorer->terminal_output, NULL);
    if (explorer->program.count > 0)
        run_program(&loop->console, explorer);
}

static void take_result(struct main_loop *loop)
{
    worker_collect(&loop->worker);
    loop->is_busy = false;
    struct explorer *explorer = loop->worker.explorer;
    if (!explorer || explorer->wants_to_quit) {
        loop->console.has_ended = true;
        return;
    }

    if (loop->job == JOB_NAMES)
        loop->names_setbacks = explorer->names.is_pending ? loop->names_setbacks + 1 : 0;
    schedule_renewal(loop, &explorer->live);
    loop->has_rival &= live_is_growing(&explorer->live);
    if (job_yields_to_keys(loop->job))
        loop->console.needs_drawing = true;
    else
        present_screen(loop, explorer);
}

static void draw_start(const struct worker *worker, struct canvas *canvas, int64_t elapsed)
{
    const struct feed *feed = worker->following.feed;
    const struct progress *progress = feed ? feed_progress(feed) : &worker->progress;
    if (worker->options.program || (worker->options.feed.follows && progress->done == 0))
        draw_waiting(canvas, &worker->query->files, worker->options.program);
    else
        draw_loading(canvas, &worker->query->files, progress, elapsed);
}

static void present_progress(struct main_loop *loop)
{
    const struct terminal *terminal = &loop->console.terminal;
    struct canvas canvas = { .is_ascii = terminal->is_ascii };
    int64_t elapsed = clock_nanoseconds() - loop->job_start;
    if (loop->job == JOB_LOAD) {
        canvas_reset(&canvas, terminal->width, terminal->height);
        draw_start(&loop->worker, &canvas, elapsed);
    } else if (loop->job == JOB_KEYS) {
        canvas_copy(&canvas, &loop->shown);
        draw_working(&canvas, &loop->worker.progress, elapsed);
    } else {
        canvas_copy(&canvas, &loop->shown);
        draw_updating(&canvas, elapsed);
    }
    terminal_present(terminal, &canvas);
    canvas_free(&canvas);
}

/* Goes by the clock, so a held key cannot put it off. Returns the milliseconds to the next time. */
static int keep_progress_current(struct main_loop *loop)
{
    int64_t wait = (loop->progress_due - clock_nanoseconds()) / NANOSECONDS_PER_MILLISECOND;
    if (wait > 0)
        return (int)wait;

    if (loop->link_delay == 0)
        present_progress(loop);
    loop->shows_progress = true;
    loop->progress_due = clock_nanoseconds() + PROGRESS_MILLISECONDS * NANOSECONDS_PER_MILLISECOND;
    return PROGRESS_MILLISECONDS;
}

/* K means nothing to the explorer, so no key that is typed ahead for it stops the program. */
static void take_key(struct main_loop *loop, struct user_input input)
{
    key_code key = input.key;
    struct ui_program *program = loop->worker.options.program;
    if (is_doing(loop, JOB_LOAD) && key == 'K' && program && program->is_ours) {
        program->should_stop = loop->console.has_ended = true;
    } else if ((key == CONTROL('c') || key == 'q') &&
               (is_doing(loop, JOB_LOAD) ||
                (loop->is_busy && loop->quits_at_once && loop->typed.count == 0))) {
        loop->console.has_ended = true;
    } else if (is_doing(loop, JOB_KEYS) && loop->shows_progress &&
               (key == CONTROL('c') || key == PRESS_ESCAPE)) {
        loop->worker.progress.cancelled = true;
        loop->typed.count = 0;
    } else if (!is_doing(loop, JOB_LOAD) || !key_is_mouse(key)) {
        ARRAY_PUSH(loop->typed, input);
    }
}

static void wait_and_take(struct main_loop *loop)
{
    if (loop->is_busy)
        console_wait(&loop->console, keep_progress_current(loop));
    else if (loop->link_delay > 0)
        console_wait(&loop->console, loop->link_delay);
    else if (is_reading(loop) || are_names_near(loop))
        console_wait(&loop->console, END_MILLISECONDS);
    else if (awaits_news(loop) || loop->worker.explorer->names.is_pending)
        console_wait(&loop->console, NEWS_MILLISECONDS);
    else
        console_wait(&loop->console, -1);

    for (struct user_input input; console_take_key(&loop->console, &input);)
        take_key(loop, input);
    if (console_take_events(&loop->console))
        take_result(loop);
}

/* Until it writes, the source of a pipe may need the terminal, as ssh does for a password. */
static bool await_inherited_pipes(const struct query *query)
{
    bool has_any = false;
    for (int descriptor = 0; descriptor < INHERITED_DESCRIPTORS; descriptor++) {
        char *path = string_format("/dev/fd/%d", descriptor);
        if (!isatty(descriptor) && (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY &&
            query_reads_file(query, path)) {
            poll(&(struct pollfd){ .fd = descriptor, .events = POLLIN }, 1, -1);
            has_any = true;
        }
        free(path);
    }
    return has_any;
}

bool ui_explore(const struct query *query, struct ui_options options, struct error *error)
{
    struct main_loop loop = { .has_rival = await_inherited_pipes(query) };
    if (!console_open(&loop.console, options.terminal, error))
        return false;

    worker_start(&loop.worker, query, options);
    begin(&loop, JOB_LOAD);
    while (!loop.console.has_ended) {
        terminal_guard_keys(&loop.console.terminal, loop.has_rival);
        give_work(&loop);
        wait_and_take(&loop);
    }
    bool has_failed = !loop.is_busy && !loop.worker.explorer;

    /* The worker may take a moment to stop, and it posts events until then. */
    terminal_leave(&loop.console.terminal);
    worker_stop(&loop.worker);
    canvas_free(&loop.shown);
    ARRAY_FREE(loop.typed);
    console_close(&loop.console);
    if (has_failed)
        *error = loop.worker.error;
    return !has_failed;
}
