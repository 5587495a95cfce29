/* The caller's side of a recording: it forks the keepers and listens to them. */
#include "base/progress.h"
#include "keeper/session.h"
#include "processes/family.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct recorder {
    record_results results;
    ARRAY(struct pollfd) links; /* one for each result; -1 once that is over */
    struct board *board;
    size_t board_size;
    bool has_failed;
    struct error failure;
};

static void fail(struct recorder *recorder, const char *text)
{
    if (!recorder->has_failed)
        error_format(&recorder->failure, "%s", text);
    recorder->has_failed = true;
}

static void hang_up(struct pollfd *link)
{
    if (link->fd >= 0)
        close(link->fd);
    link->fd = -1;
}

static void take_message(struct recorder *recorder, size_t index, const struct message *message)
{
    struct record_result *result = &recorder->results.items[index];
    const char *text = *message->text ? message->text : NULL;
    switch (message->kind) {
    case MESSAGE_TRACE_PATH:
        string_replace(&result->trace_path, string_copy(text));
        break;
    case MESSAGE_COUNTERS_PATH:
        string_replace(&result->counters_path, string_copy(text));
        break;
    case MESSAGE_FORMER_PATH:
        string_replace(&result->former_path, string_copy(text));
        break;
    case MESSAGE_STARTED:
        result->process = message->number;
        result->program = string_copy(message->text);
        break;
    case MESSAGE_WARNING:
        string_list_add(&result->warnings, message->text);
        break;
    case MESSAGE_FAILURE:
        fail(recorder, message->text);
        break;
    case MESSAGE_LEFT_RUNNING:
        result->is_left_running = true;
        break;
    case MESSAGE_OVER:
        result->exit_status = message->number;
        hang_up(&recorder->links.items[index]);
        break;
    case MESSAGE_STOP:
    case MESSAGE_SIGNAL:
        break;
    }
}

bool recorder_is_over(struct recorder *recorder)
{
    bool is_over = true;
    for (size_t i = 0; i < recorder->links.count; i++) {
        struct pollfd *link = &recorder->links.items[i];
        struct message message;
        enum link_state state = LINK_QUIET;
        while (link->fd >= 0 && (state = link_receive(link->fd, &message)) == LINK_MESSAGE)
            take_message(recorder, i, &message);
        if (state == LINK_CLOSED) {
            fail(recorder, "the process that kept the recording was killed, so that is cut off");
            hang_up(link);
        }
        is_over &= link->fd < 0;
    }
    return is_over;
}

void recorder_await_news(struct recorder *recorder, int descriptor, int milliseconds)
{
    ARRAY_PUSH(recorder->links, (struct pollfd){ .fd = descriptor, .events = POLLIN });
    poll(recorder->links.items, recorder->links.count, milliseconds);
    recorder->links.count--;
}

bool recorder_wait(struct recorder *recorder, struct error *error)
{
    while (!recorder_is_over(recorder))
        recorder_await_news(recorder, -1, -1);
    return !recorder->has_failed || error_set(error, "%s", recorder->failure.message);
}

static bool fork_keeper(struct recorder *recorder, struct assignment assignment)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    assignment.link = ends[1];
    assignment.board = recorder->board;
    assignment.gauges = &recorder->board->gauges[recorder->links.count];
    ARRAY_PUSH(recorder->links, (struct pollfd){ .fd = ends[0], .events = POLLIN });

    pid_t keeper = fork();
    if (keeper == 0) {
        ARRAY_EACH (link, recorder->links)
            hang_up(link);
        session_run(&assignment);
        _exit(0);
    }
    close(ends[1]);
    ARRAY_PUSH(recorder->results, (struct record_result){ .keeper = keeper });
    return keeper > 0;
}

static bool have_all_started(const struct recorder *recorder)
{
    ARRAY_EACH (result, recorder->results)
        if (result->process == 0)
            return false;
    return true;
}

static void fork_keepers(struct recorder *recorder, const struct record_options *options,
                         const pid_list *processes)
{
    for (size_t i = 0; i < MAX(processes->count, 1) && !recorder->has_failed; i++) {
        struct assignment assignment = {
            .options = options,
            .attached = processes->count > 0 ? processes->items[i] : 0,
            .run = processes,
        };
        if (!fork_keeper(recorder, assignment)) {
            error_format(&recorder->failure, "cannot start to record: %s", strerror(errno));
            recorder->has_failed = true;
        }
    }
}

static void add_once(pid_list *processes, pid_t process)
{
    if (!pid_list_has(processes, process))
        ARRAY_PUSH(*processes, process);
}

static pid_list processes_to_attach(const struct record_options *options)
{
    pid_list processes = { 0 };
    ARRAY_EACH (process, options->attached) {
        add_once(&processes, *process);
        if (!options->takes_children)
            continue;
        pid_list workers = family_workers(*process);
        ARRAY_EACH (worker, workers)
            add_once(&processes, *worker);
        ARRAY_FREE(workers);
    }
    return processes;
}

static struct recorder *start(const struct record_options *options, const pid_list *processes,
                              struct error *error)
{
    struct recorder *recorder = NEW(struct recorder);
    recorder->board_size = sizeof(struct board) + MAX(processes->count, 1) * sizeof(struct gauges);
    void *shared =
        mmap(NULL, recorder->board_size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    recorder->board = memory_require(shared == MAP_FAILED ? NULL : shared);

    fork_keepers(recorder, options, processes);
    while (!recorder_is_over(recorder) && !recorder->has_failed && !have_all_started(recorder))
        recorder_await_news(recorder, -1, -1);
    if (have_all_started(recorder) && recorder->results.count >= MAX(processes->count, 1))
        return recorder;

    recorder_stop(recorder);
    recorder_wait(recorder, error);
    recorder_free(recorder);
    return NULL;
}

struct recorder *recorder_start(const struct record_options *options, struct error *error)
{
    pid_list processes = processes_to_attach(options);
    struct recorder *recorder = start(options, &processes, error);
    ARRAY_FREE(processes);
    return recorder;
}

const record_results *recorder_results(const struct recorder *recorder)
{
    return &recorder->results;
}

struct record_figures recorder_figures(const struct recorder *recorder)
{
    struct record_figures sum = { .elapsed = clock_nanoseconds() - recorder->board->epoch };
    for (size_t i = 0; i < recorder->results.count; i++) {
        sum.allocations += recorder->board->gauges[i].allocations;
        sum.live_bytes += recorder->board->gauges[i].live_bytes;
        sum.file_bytes += recorder->board->gauges[i].file_bytes;
    }
    return sum;
}

static void tell_keepers(const struct recorder *recorder, enum message_kind kind, int number)
{
    ARRAY_EACH (link, recorder->links)
        if (link->fd >= 0)
            link_send(link->fd, kind, number, NULL);
}

void recorder_stop(struct recorder *recorder)
{
    tell_keepers(recorder, MESSAGE_STOP, 0);
}

void recorder_signal(struct recorder *recorder, int number)
{
    tell_keepers(recorder, MESSAGE_SIGNAL, number);
}

bool record_shares_terminal(const struct record_options *options)
{
    return options->command.count > 0 && !options->output_path && options->duration == 0;
}

static void free_result(struct record_result *result)
{
    free(result->program);
    free(result->trace_path);
    free(result->counters_path);
    free(result->former_path);
    string_list_free(&result->warnings);
}

void recorder_free(struct recorder *recorder)
{
    if (!recorder)
        return;
    ARRAY_EACH (link, recorder->links)
        hang_up(link);
    ARRAY_EACH (result, recorder->results) {
        waitpid(result->keeper, NULL, WNOHANG);
        free_result(result);
    }
    ARRAY_FREE(recorder->links);
    ARRAY_FREE(recorder->results);
    munmap(recorder->board, recorder->board_size);
    free(recorder);
}
