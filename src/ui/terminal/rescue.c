#include "rescue.h"

#include "base/memory.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

static struct {
    struct termios modes;
    char reset[256];
    volatile sig_atomic_t reset_length;
} saved;

void rescue_save_modes(void)
{
    tcgetattr(STDOUT_FILENO, &saved.modes);
}

static void restore(void)
{
    if (saved.reset_length == 0)
        return;
    ssize_t ignored = write(STDOUT_FILENO, saved.reset, (size_t)saved.reset_length);
    (void)ignored;
    tcsetattr(STDOUT_FILENO, TCSANOW, &saved.modes);

    /* Keys that were meant for the explorer must not become a shell's command. */
    tcflush(STDOUT_FILENO, TCIFLUSH);
}

/* The handler has been reset, so the same signal ends the process and the exit status is true. */
static void on_crash(int number)
{
    restore();
    raise(number);
}

void rescue_arm(const char *reset_sequence)
{
    static const int crashes[] = { SIGSEGV, SIGBUS,  SIGFPE, SIGILL, SIGABRT,
                                   SIGQUIT, SIGTRAP, SIGSYS, SIGXCPU };
    saved.reset_length = 0;
    if (!reset_sequence)
        return;

    snprintf(saved.reset, sizeof saved.reset, "%s", reset_sequence);
    saved.reset_length = (sig_atomic_t)strlen(saved.reset);
    memory_on_exhaustion(restore);
    struct sigaction action = { .sa_handler = on_crash, .sa_flags = (int)SA_RESETHAND };
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &action, NULL);
}
