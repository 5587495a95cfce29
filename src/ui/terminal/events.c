#include "events.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static const int caught[] = { SIGINT, SIGTERM, SIGHUP, SIGTSTP, SIGCONT, SIGWINCH };

/* A signal handler has no other way to find the pipe. */
static int ends[2] = { -1, -1 };

void events_post(int event)
{
    int interrupted_errno = errno;
    unsigned char byte = (unsigned char)event;
    ssize_t ignored = write(ends[1], &byte, 1);
    (void)ignored;
    errno = interrupted_errno;
}

bool events_take(int *event)
{
    unsigned char byte;
    if (read(ends[0], &byte, 1) != 1)
        return false;
    *event = byte;
    return true;
}

static void set_handler(int number, void (*handler)(int))
{
    struct sigaction action = { .sa_handler = handler, .sa_flags = SA_RESTART };
    sigaction(number, &action, NULL);
}

int events_open(void)
{
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return -1;
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        set_handler(caught[i], events_post);
    return ends[0];
}

void events_close(void)
{
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        set_handler(caught[i], SIG_DFL);
    close(ends[0]);
    close(ends[1]);
}

void events_raise_uncaught(int number)
{
    set_handler(number, SIG_DFL);
    raise(number);
    set_handler(number, events_post);
}
