#include "intake.h"

#include "base/units.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

/* A recorder may add notes after the closing comments. */
#define LAST_WORD_DELAY (NANOSECONDS_PER_SECOND / 2)

static void fail(struct intake *intake, const char *problem)
{
    intake->has_failed = true;
    error_format(&intake->problem, "%s", problem);
}

static void note_silence(struct intake *intake, bool may_end)
{
    intake->has_ended = intake->expects_end && may_end &&
                        clock_nanoseconds() - intake->last_arrival > LAST_WORD_DELAY;
}

static void wait_at_end_of_file(struct intake *intake, bool may_end)
{
    note_silence(intake, may_end);
    if (intake->has_ended)
        return;
    if (tail_check_name(intake->path, intake->descriptor, &intake->problem))
        poll(NULL, 0, INTAKE_WAIT_MILLISECONDS);
    else
        intake->has_failed = intake->is_replaced = true;
}

void intake_read(struct intake *intake, bool may_end)
{
    if (intake->used == intake->length)
        intake->used = intake->length = 0;
    if (*intake->abandoned || progress_is_cancelled(intake->progress)) {
        fail(intake, "cancelled");
        return;
    }
    struct pollfd source = { .fd = intake->descriptor, .events = POLLIN };
    if (poll(&source, 1, INTAKE_WAIT_MILLISECONDS) == 0) {
        note_silence(intake, may_end);
        return;
    }

    bool follows = intake->may_grow && *intake->follows;
    unsigned char *room = intake->bytes + intake->length;
    ssize_t count = read(intake->descriptor, room, INTAKE_CAPACITY - intake->length);
    if (count < 0) {
        if (errno != EINTR && errno != EAGAIN)
            fail(intake, strerror(errno));
    } else if (follows &&
               !tail_check_content(&intake->tail, intake->descriptor, &intake->problem)) {
        intake->has_failed = intake->is_replaced = true;
    } else if (follows && count == 0) {
        wait_at_end_of_file(intake, may_end);
    } else {
        if (follows)
            tail_note(&intake->tail, room, (size_t)count, lseek(intake->descriptor, 0, SEEK_CUR));
        intake->length += (size_t)count;
        intake->total += (uint64_t)count;
        intake->has_ended = count == 0;
        intake->last_arrival = clock_nanoseconds();
        progress_advance(intake->progress, (uint64_t)count);
    }
}
