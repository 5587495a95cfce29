#include "io/launch.h"

#include "base/secrets.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The caller frees just the array. */
static char **terminated(const string_list *list)
{
    char **words = NEW_ARRAY(char *, list->count + 1);
    for (size_t i = 0; i < list->count; i++)
        words[i] = list->items[i];
    return words;
}

struct launch {
    const string_list *arguments;
    char *const *environment;
    const posix_spawn_file_actions_t *actions;
    const sigset_t *mask;
    short flags;
};

static bool start(struct launch launch, pid_t *pid, struct error *error)
{
    /* These two are ignored for our own sake only. */
    sigset_t restored;
    sigemptyset(&restored);
    sigaddset(&restored, SIGPIPE);
    sigaddset(&restored, SIGXFSZ);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &restored);
    posix_spawnattr_setsigmask(&attributes, launch.mask);
    posix_spawnattr_setflags(
        &attributes, (short)(launch.flags | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK));

    char **words = terminated(launch.arguments);
    int cause = posix_spawnp(pid, launch.arguments->items[0], launch.actions, &attributes, words,
                             launch.environment);
    free(words);
    posix_spawnattr_destroy(&attributes);
    if (cause == 0)
        return true;

    /* What fails to start is often a variable, or a whole command line in quotes. */
    char *program = secrets_mask(launch.arguments->items[0]);
    error_format(error, "cannot run %s: %s", program, strerror(cause));
    free(program);
    return false;
}

bool spawn_command(const string_list *arguments, const string_list *environment,
                   const sigset_t *mask, pid_t *pid, struct error *error)
{
    char **settings = terminated(environment);
    bool is_started =
        start((struct launch){ .arguments = arguments, .environment = settings, .mask = mask }, pid,
              error);
    free(settings);
    return is_started;
}

static bool start_tool(const string_list *arguments, char *const *environment,
                       struct tool_streams streams, pid_t *pid, struct error *error)
{
    const int sources[] = {
        [STDIN_FILENO] = streams.input,
        [STDOUT_FILENO] = streams.output,
        [STDERR_FILENO] = streams.messages,
    };
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int target = 0; target < (int)COUNT_OF(sources); target++) {
        if (sources[target] >= 0)
            posix_spawn_file_actions_adddup2(&actions, sources[target], target);
        else
            posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0);
    }

    sigset_t none;
    sigemptyset(&none);
    bool is_started =
        start((struct launch){ arguments, environment, &actions, &none, POSIX_SPAWN_SETPGROUP },
              pid, error);
    posix_spawn_file_actions_destroy(&actions);
    return is_started;
}

bool spawn_tool(const string_list *arguments, struct tool_streams streams, pid_t *pid,
                struct error *error)
{
    return start_tool(arguments, environ, streams, pid, error);
}

bool spawn_tool_with(const char *setting, const string_list *arguments, struct tool_streams streams,
                     pid_t *pid, struct error *error)
{
    string_list environment = { 0 };
    string_list_add(&environment, setting);
    size_t name_length = strcspn(setting, "=");
    for (char **inherited = environ; *inherited; inherited++)
        if (strncmp(*inherited, setting, name_length + 1) != 0)
            string_list_add(&environment, *inherited);

    char **settings = terminated(&environment);
    bool is_started = start_tool(arguments, settings, streams, pid, error);
    free(settings);
    string_list_free(&environment);
    return is_started;
}

int exit_status_of(int wait_status)
{
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

int wait_for_exit(pid_t pid)
{
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return exit_status_of(status);
}
