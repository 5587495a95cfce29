#include "relay.h"

#include "io/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

/* The child must end quietly: no handler that restores the terminal, no message, no core. */
static void detach_from_parent(void)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    signal(SIGINT, SIG_IGN);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    memory_on_exhaustion(NULL);
    prctl(PR_SET_DUMPABLE, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);

    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
}

static _Noreturn void run_child(const struct relay_job *job, int descriptor)
{
    detach_from_parent();
    FILE *out = memory_require(fdopen(descriptor, "w"));
    job->run(job, out);
    fflush(out);
    _exit(0);
}

bool relay_start(struct relay *relay, const struct relay_job *job, struct progress *progress,
                 struct error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_set(error, "cannot make a pipe to decode it: %s", strerror(errno));

    relay->process = fork();
    if (relay->process == 0) {
        close(ends[0]);
        run_child(job, ends[1]);
    }
    if (relay->process < 0) {
        error_format(error, "cannot start a process to decode it: %s", strerror(errno));
        close(ends[0]);
        close(ends[1]);
        return false;
    }
    close(ends[1]);
    input_open_descriptor(&relay->input, ends[0], progress);
    return true;
}

bool relay_next(struct relay *relay, struct record *record)
{
    struct record_header header;
    struct span bytes = input_peek(&relay->input, sizeof header);
    if (bytes.length < sizeof header)
        return false;
    memcpy(&header, bytes.start, sizeof header);
    if (header.field_count > RECORD_FIELD_LIMIT || header.text_length > INPUT_LINE_LIMIT)
        return false;

    size_t field_bytes = header.field_count * sizeof *record->fields;
    size_t length = sizeof header + field_bytes + header.text_length;
    bytes = input_peek(&relay->input, length);
    if (bytes.length < length)
        return false;

    record->kind = (enum record_kind)header.kind;
    record->field_count = header.field_count;
    memcpy(record->fields, bytes.start + sizeof header, field_bytes);
    record->text = (struct span){ bytes.start + sizeof header + field_bytes, header.text_length };
    relay->input.cursor += length;
    return true;
}

void relay_stop(struct relay *relay)
{
    kill(relay->process, SIGKILL);
    input_close(&relay->input);
    wait_for_exit(relay->process);
}
