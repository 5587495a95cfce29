#include "io/launch.h"

#include "base/secrets.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    EXIT_CHECK_MILLISECONDS = 2,
    LONGEST_ANSWER = 64 * 1024,
};

struct launch {
    const string_list *arguments;
    string_list settings;
    struct tool_streams streams;
    const sigset_t *mask; /* NULL blocks nothing */
    bool is_tool;         /* it gets a process group of its own */
    bool heeds_keyboard;  /* though we ignore its signals meanwhile */
};

static const struct tool_streams OUR_STREAMS = { STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO };

static bool is_set_anew(const char *inherited, const string_list *settings)
{
    ARRAY_EACH (setting, *settings)
        if (strncmp(inherited, *setting, strcspn(*setting, "=") + 1) == 0)
            return true;
    return false;
}

/* With this variable, gdb, perf and heaptrack's interpreter ask servers for debug files. */
static bool is_withheld(const char *inherited, const struct launch *launch)
{
    return launch->is_tool && text_starts_with(inherited, "DEBUGINFOD_URLS=");
}

/* Ends with NULL. The caller frees just the array. */
static char **environment_of(const struct launch *launch)
{
    const string_list *settings = &launch->settings;
    string_list variables = { 0 };
    for (char **inherited = environ; *inherited; inherited++)
        if (!is_set_anew(*inherited, settings) && !is_withheld(*inherited, launch))
            ARRAY_PUSH(variables, *inherited);
    ARRAY_EACH (setting, *settings)
        ARRAY_PUSH(variables, *setting);
    ARRAY_PUSH(variables, NULL);
    return variables.items;
}

static void arrange_streams(posix_spawn_file_actions_t *actions, struct tool_streams streams)
{
    const int sources[] = { streams.input, streams.output, streams.messages };
    posix_spawn_file_actions_init(actions);
    for (int target = 0; target < (int)COUNT_OF(sources); target++) {
        if (sources[target] < 0)
            posix_spawn_file_actions_addopen(actions, target, "/dev/null", O_RDWR, 0);
        else if (sources[target] != target || fcntl(target, F_GETFD) == FD_CLOEXEC)
            posix_spawn_file_actions_adddup2(actions, sources[target], target);
    }
}

static void arrange_signals(posix_spawnattr_t *attributes, const struct launch *launch)
{
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_init(attributes);
    posix_spawnattr_setsigmask(attributes, launch->mask ? launch->mask : &signals);

    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    if (launch->heeds_keyboard)
        sigfillset(&signals);
    posix_spawnattr_setsigdefault(attributes, &signals);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK |
                                             (launch->is_tool ? POSIX_SPAWN_SETPGROUP : 0));
}

static bool start(const struct launch *launch, pid_t *pid, struct error *error)
{
    posix_spawn_file_actions_t actions;
    arrange_streams(&actions, launch->streams);
    posix_spawnattr_t attributes;
    arrange_signals(&attributes, launch);
    char **environment = environment_of(launch);
    char **words = NEW_ARRAY(char *, launch->arguments->count + 1);
    memcpy(words, launch->arguments->items, launch->arguments->count * sizeof *words);

    int cause = posix_spawnp(pid, words[0], &actions, &attributes, words, environment);
    free(words);
    free(environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (cause == 0)
        return true;

    /* What fails to start is often a variable, or a whole command line in quotes. */
    char *program = secrets_mask(launch->arguments->items[0]);
    error_format(error, "cannot run %s: %s", program, strerror(cause));
    free(program);
    return false;
}

bool spawn_command(const string_list *arguments, const string_list *settings, const sigset_t *mask,
                   pid_t *pid, struct error *error)
{
    struct launch launch = { arguments, *settings, OUR_STREAMS, .mask = mask };
    return start(&launch, pid, error);
}

bool run_in_foreground(const string_list *arguments, int keyboard, struct error *error)
{
    static const int changed[] = { SIGINT, SIGQUIT, SIGTSTP };
    struct sigaction previous[COUNT_OF(changed)];
    for (size_t i = 0; i < COUNT_OF(changed); i++)
        sigaction(changed[i],
                  &(struct sigaction){ .sa_handler = changed[i] == SIGTSTP ? SIG_DFL : SIG_IGN },
                  &previous[i]);

    struct launch launch = { arguments, .streams = OUR_STREAMS, .heeds_keyboard = true };
    launch.streams.input = keyboard;
    pid_t pid;
    bool is_started = start(&launch, &pid, error);
    if (is_started)
        wait_for_tool(pid, NULL);

    for (size_t i = 0; i < COUNT_OF(changed); i++)
        sigaction(changed[i], &previous[i], NULL);
    return is_started;
}

bool spawn_tool(const string_list *arguments, struct tool_streams streams, pid_t *pid,
                struct error *error)
{
    struct launch launch = { arguments, .streams = streams, .is_tool = true };
    return start(&launch, pid, error);
}

bool spawn_piped_tool(const string_list *arguments, const char *setting,
                      struct tool_streams *streams, pid_t *pid, struct error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_set(error, "cannot make a pipe: %s", strerror(errno));

    struct launch launch = { arguments, .streams = *streams, .is_tool = true };
    launch.streams.output = ends[1];
    if (setting)
        string_list_add(&launch.settings, setting);
    bool is_started = start(&launch, pid, error);
    string_list_free(&launch.settings);
    close(ends[1]);
    if (is_started)
        streams->output = ends[0];
    else
        close(ends[0]);
    return is_started;
}

int memory_file(struct span content, struct error *error)
{
    int file = memfd_create("stackdive", MFD_CLOEXEC);
    if (file >= 0 && pwrite(file, content.start, content.length, 0) == (ssize_t)content.length)
        return file;
    error_format(error, "cannot make a file in memory: %s", strerror(errno));
    close(file);
    return -1;
}

int run_tool(const string_list *arguments, struct span input, char **answer,
             const struct progress *progress, struct error *error)
{
    struct tool_streams streams = { memory_file(input, error), memory_file(span_of(""), error),
                                    -1 };
    pid_t pid;
    bool is_started =
        streams.input >= 0 && streams.output >= 0 && spawn_tool(arguments, streams, &pid, error);
    int status = is_started ? wait_for_tool(pid, progress) : -1;
    if (answer) {
        char bytes[LONGEST_ANSWER];
        ssize_t length = pread(streams.output, bytes, sizeof bytes, 0);
        *answer = span_copy(span_trim((struct span){ bytes, (size_t)MAX(length, 0) }));
    }
    close(streams.input);
    close(streams.output);
    return status;
}

int exit_status_of(int wait_status)
{
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

int wait_for_tool(pid_t pid, const struct progress *progress)
{
    int status = 0;
    for (pid_t ended; (ended = waitpid(pid, &status, progress ? WNOHANG : 0)) != pid;) {
        if (ended < 0 && errno != EINTR)
            break;
        if (progress_is_cancelled(progress))
            kill(-pid, SIGKILL);
        poll(NULL, 0, EXIT_CHECK_MILLISECONDS);
    }
    return exit_status_of(status);
}

void kill_tool(pid_t pid)
{
    kill(-pid, SIGKILL);
    wait_for_tool(pid, NULL);
}
