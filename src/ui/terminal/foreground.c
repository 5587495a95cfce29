#include "foreground.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* 0, or why the program did not start. */
static int spawn(const string_list *arguments, int keyboard, pid_t *child)
{
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, keyboard, STDIN_FILENO);

    char **words = NEW_ARRAY(char *, arguments->count + 1);
    memcpy(words, arguments->items, arguments->count * sizeof *words);
    int cause = posix_spawnp(child, words[0], &actions, &attributes, words, environ);
    free(words);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

bool foreground_run(const string_list *arguments, int keyboard, struct error *error)
{
    static const int changed[] = { SIGINT, SIGQUIT, SIGTSTP };
    struct sigaction previous[COUNT_OF(changed)];
    for (size_t i = 0; i < COUNT_OF(changed); i++)
        sigaction(changed[i],
                  &(struct sigaction){ .sa_handler = changed[i] == SIGTSTP ? SIG_DFL : SIG_IGN },
                  &previous[i]);

    pid_t child;
    int cause = spawn(arguments, keyboard, &child);
    while (cause == 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;

    for (size_t i = 0; i < COUNT_OF(changed); i++)
        sigaction(changed[i], &previous[i], NULL);
    return cause == 0 ||
           error_set(error, "cannot run %s: %s; set EDITOR", arguments->items[0], strerror(cause));
}
