#include "key_guard.h"

#include "base/memory.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

enum {
    MOST_GATHERED = 255,
    MOST_FETCHED = 64,
};

static void gather(int terminal, cc_t count)
{
    struct termios modes;
    if (tcgetattr(terminal, &modes) != 0)
        return;
    modes.c_cc[VMIN] = count;
    modes.c_cc[VTIME] = 0;
    tcsetattr(terminal, TCSANOW, &modes);
}

void key_guard_set(struct key_guard *guard, int keyboard, bool is_on)
{
    int ends[2];
    if (is_on && !guard->is_on && pipe2(ends, O_CLOEXEC | O_NONBLOCK) == 0) {
        *guard = (struct key_guard){ true, fcntl(keyboard, F_DUPFD_CLOEXEC, 0), ends[1] };
        gather(guard->terminal, MOST_GATHERED);
        dup2(ends[0], keyboard);
        close(ends[0]);
    } else if (!is_on && guard->is_on) {
        gather(guard->terminal, 1);
        dup2(guard->terminal, keyboard);
        close(guard->terminal);
        close(guard->relay);
        guard->is_on = false;
    }
}

void key_guard_fetch(const struct key_guard *guard)
{
    char bytes[MOST_FETCHED];
    int waiting;
    while (guard->is_on && ioctl(guard->terminal, FIONREAD, &waiting) == 0 && waiting > 0) {
        ssize_t count = read(guard->terminal, bytes, MIN((size_t)waiting, sizeof bytes));
        if (count <= 0 || write(guard->relay, bytes, (size_t)count) != count)
            return;
    }
}
