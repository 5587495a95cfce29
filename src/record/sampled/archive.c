#include "archive.h"

#include "../processes/process.h"
#include "base/text.h"
#include "jemalloc.h"
#include "model/recording_mark.h"
#include "recording_folder.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define LONGEST_WAIT (10 * NANOSECONDS_PER_SECOND)

enum {
    WAITS_PER_RUN = 100,
    NOISE_BYTES = 1024 * 1024, /* as each command of a script may hold */
};

/* As jemalloc would name it, so that every reader of its dumps knows the order. */
static char *file_name(const struct dumping_process *process, const struct kept_dump *dump)
{
    return dump->is_final
               ? string_format("dump.%ld.%" PRId64 ".f.heap", (long)process->pid, dump->sequence)
               : string_format("dump.%ld.%" PRId64 ".i%" PRId64 ".heap", (long)process->pid,
                               dump->sequence, dump->sequence);
}

static void remove_dump(struct archive *archive, struct dumping_process *process, size_t index)
{
    struct kept_dump *dump = &process->dumps.items[index];
    char *name = file_name(process, dump);
    unlinkat(archive->folder, name, 0);
    free(name);
    archive->dump_count--;
    archive->file_bytes -= dump->file_bytes;
    memmove(dump, dump + 1, (--process->dumps.count - index) * sizeof *dump);
}

static void forget_process(struct archive *archive, struct dumping_process *process)
{
    while (process->dumps.count > 0)
        remove_dump(archive, process, process->dumps.count - 1);
    ARRAY_FREE(process->dumps);
    free(process->newest_text);
    archive->forgotten_count += process->release_text && process->newest.live_bytes > NOISE_BYTES;
    free(process->release_text);
    *process = ARRAY_LAST(archive->processes);
    archive->processes.count--;
}

static size_t highest_dump(const struct dumping_process *process)
{
    size_t highest = 0;
    for (size_t i = 1; i < process->dumps.count; i++)
        if (process->dumps.items[i].live_bytes > process->dumps.items[highest].live_bytes)
            highest = i;
    return highest;
}

/* False if only the last of each process is left. */
static bool thin_out(struct archive *archive)
{
    struct dumping_process *chosen = NULL;
    size_t chosen_index = 0;
    instant shortest_gap = INT64_MAX;
    ARRAY_EACH (process, archive->processes) {
        const struct kept_dump *dumps = process->dumps.items;
        size_t highest = highest_dump(process);
        for (size_t i = 0; i + 1 < process->dumps.count; i++) {
            instant gap =
                i == 0 || i == highest ? INT64_MAX - 1 : dumps[i + 1].time - dumps[i - 1].time;
            if (gap < shortest_gap) {
                shortest_gap = gap;
                chosen = process;
                chosen_index = i;
            }
        }
    }
    if (chosen)
        remove_dump(archive, chosen, chosen_index);
    return chosen != NULL;
}

/* NULL if there is none. */
static struct dumping_process *smallest_process(struct archive *archive, bool must_have_ended)
{
    struct dumping_process *smallest = NULL;
    ARRAY_EACH (process, archive->processes)
        if ((process->end > 0 || !must_have_ended) &&
            (!smallest || process->newest.live_bytes < smallest->newest.live_bytes))
            smallest = process;
    return smallest;
}

static void keep_limits(struct archive *archive)
{
    size_t ended_count = 0;
    ARRAY_EACH (process, archive->processes)
        ended_count += process->end > 0;
    for (; ended_count > ARCHIVE_MOST_ENDED; ended_count--)
        forget_process(archive, smallest_process(archive, true));

    while (archive->dump_count > ARCHIVE_MOST_DUMPS || archive->file_bytes > archive->byte_limit)
        if (!thin_out(archive))
            forget_process(archive, smallest_process(archive, false));
}

static void write_dump(struct archive *archive, struct dumping_process *process,
                       struct kept_dump dump, const char *own_text)
{
    dump.sequence = archive->next_sequence++;

    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    fputs(own_text, out);
    builds_write(&archive->builds, own_text, out);
    fprintf(out, RECORDING_TIME "%" PRId64 "\n", archive->start + dump.time);
    char *text = text_stream_close(&stream);
    dump.file_bytes = (int64_t)stream.length;

    /* On a full disk, a new dump is worth more than an old one. */
    char *name = file_name(process, &dump);
    int failure = recording_folder_put(archive->folder, name, span_of(text));
    while ((failure == ENOSPC || failure == EDQUOT) && thin_out(archive))
        failure = recording_folder_put(archive->folder, name, span_of(text));
    if (failure == 0) {
        ARRAY_PUSH(process->dumps, dump);
        archive->dump_count++;
        archive->file_bytes += dump.file_bytes;
    } else if (archive->failure == 0) {
        archive->failure = failure;
    }
    free(name);
    free(text);
}

static void write_newest(struct archive *archive, struct dumping_process *process)
{
    write_dump(archive, process, process->newest, process->newest_text);
    string_replace(&process->newest_text, NULL);
}

static bool is_outlived(const struct archive *archive, const struct dumping_process *process,
                        instant now)
{
    ARRAY_EACH (other, archive->processes)
        if ((other->end > 0 ? other->end : now) > process->end + LONGEST_SHUTDOWN &&
            other->newest.live_bytes >= process->newest.live_bytes / 2)
            return true;
    return false;
}

static void release(struct archive *archive, struct dumping_process *process)
{
    if (process->newest_text)
        write_newest(archive, process);
    write_dump(archive, process, (struct kept_dump){ .time = process->end + 1 },
               process->release_text);
    string_replace(&process->release_text, NULL);
    archive->released_count += process->newest.live_bytes > NOISE_BYTES;
}

static bool is_due(const struct dumping_process *process, instant now)
{
    return process->dumps.count == 0 ||
           now - ARRAY_LAST(process->dumps).time >= MIN(now / WAITS_PER_RUN, LONGEST_WAIT);
}

static bool was_peak(const struct dumping_process *process, int64_t next_live_bytes)
{
    return process->newest.live_bytes > next_live_bytes &&
           process->newest.live_bytes > process->dumps.items[highest_dump(process)].live_bytes;
}

static struct dumping_process *find_process(struct archive *archive, pid_t pid)
{
    ARRAY_EACH (process, archive->processes)
        if (process->pid == pid)
            return process;
    ARRAY_PUSH(archive->processes, (struct dumping_process){ .pid = pid });
    return &ARRAY_LAST(archive->processes);
}

bool archive_knows(const struct archive *archive, pid_t pid)
{
    ARRAY_EACH (process, archive->processes)
        if (process->pid == pid)
            return true;
    return false;
}

void archive_add(struct archive *archive, struct spooled_dump dump, instant now)
{
    struct dumping_process *process = find_process(archive, dump.process);
    int64_t live_bytes = jemalloc_live_bytes(dump.text);
    if (process->newest_text && (is_due(process, now) || was_peak(process, live_bytes)))
        write_newest(archive, process);

    process->newest =
        (struct kept_dump){ .time = now, .live_bytes = live_bytes, .is_final = dump.is_final };
    process->end = dump.is_final ? now : 0;
    struct process alive;
    if (process_read(dump.process, &alive))
        process->is_shell = process_runs_shell(dump.process);
    string_replace(&process->release_text, jemalloc_empty_dump(dump.text));
    string_replace(&process->newest_text, dump.text);
    keep_limits(archive);
}

void archive_tend(struct archive *archive, instant now, bool is_end)
{
    ARRAY_EACH (process, archive->processes) {
        if (process->end == 0 && kill(process->pid, 0) != 0 && errno == ESRCH)
            process->end = now;
        if (process->newest_text && (is_end || is_due(process, now)))
            write_newest(archive, process);
    }
    ARRAY_EACH (process, archive->processes)
        if (process->end > 0 && process->release_text && is_outlived(archive, process, now))
            release(archive, process);
    keep_limits(archive);
}
