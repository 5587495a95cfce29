/* A keeper's work when jemalloc samples the program, and all that this starts. */
#include "../sampled/jemalloc.h"
#include "../sampled/recording_folder.h"
#include "session.h"

#include "base/text.h"
#include "model/recording_mark.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define SHORTEST_TIMELINE (2 * NANOSECONDS_PER_SECOND)

enum {
    BRISK_DUMPS_PER_SECOND = 100,
    BRISK_DUMP_COUNT = 1000,
    SHARES_OF_FREE_SPACE = 4,
    FEW_DUMPS = 5,
};

/* The caller frees it. */
static char *folder_path(const struct session *session, const char *program)
{
    if (!session->options->name)
        return string_format("sampled.%s.%ld", program, (long)session->program);
    struct span name = span_of(session->options->name);
    while (name.length > 1 && span_take_suffix(&name, "/"))
        continue;
    return span_copy(name);
}

bool sampling_prepare(struct session *session, struct error *error)
{
    char *path = folder_path(session, "program");
    bool is_ready = jemalloc_check(error) && recording_folder_check(path, error) &&
                    spool_open(&session->sampling.spool, error);
    free(path);

    /* A daemon then stays our descendant, so we know when the last one has stopped dumping. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    session->sampling.forks.newest = process_newest();
    return is_ready;
}

string_list sampling_settings(const struct session *session)
{
    char *prefix = spool_prefix(&session->sampling.spool);
    string_list settings = jemalloc_settings(prefix);
    free(prefix);
    return settings;
}

void sampling_create_folder(struct session *session)
{
    struct record_result *result = &session->result;
    struct archive *archive = &session->sampling.archive;
    result->trace_path = folder_path(session, result->program);
    archive->folder = recording_folder_create(result->trace_path, &result->former_path);
    archive->failure = archive->folder < 0 ? errno : 0;
    result->counters_path = string_format("%s/" FOLDER_COUNTERS, result->trace_path);

    struct statvfs disk;
    archive->byte_limit = ARCHIVE_MOST_BYTES;
    if (fstatvfs(archive->folder, &disk) == 0 && disk.f_blocks > 0)
        archive->byte_limit = (int64_t)MIN((uint64_t)ARCHIVE_MOST_BYTES,
                                           disk.f_bavail * disk.f_frsize / SHARES_OF_FREE_SPACE);

    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    archive->start = now.tv_sec * NANOSECONDS_PER_SECOND + now.tv_nsec - session_elapsed(session);
    char *line = string_format(RECORDING_TIME "%" PRId64 "\n", archive->start);
    recording_folder_note(archive->folder, line);
    free(line);
}

void sampling_store_note(struct session *session, const char *kind, const char *text)
{
    char *line = string_format(RECORDING_NOTE "%s %s\n", kind, text);
    recording_folder_note(session->sampling.archive.folder, line);
    free(line);
}

/* Takes over the text. */
static void note(struct session *session, const char *kind, char *text)
{
    session_note(session, kind, text);
    free(text);
}

void sampling_take_dumps(struct session *session)
{
    struct sampling *sampling = &session->sampling;
    spool_look(&sampling->spool);
    for (struct spooled_dump dump; spool_take(&sampling->spool, &dump);) {
        forks_forget(&sampling->forks, dump.process);

        /* Each small command of a script would be a process with nothing to show. */
        bool is_idle = dump.is_final && dump.process != session->program &&
                       !archive_knows(&sampling->archive, dump.process) &&
                       jemalloc_live_bytes(dump.text) == 0;
        if (sampling->is_over || is_idle)
            free(dump.text);
        else
            archive_add(&sampling->archive, dump, session_elapsed(session));
    }
}

static void tell_of_brisk_dumps(struct session *session)
{
    struct sampling *sampling = &session->sampling;
    int64_t rate = sampling->spool.dump_count /
                   (session_elapsed(session) / NANOSECONDS_PER_SECOND + 1) /
                   (int64_t)MAX(sampling->archive.processes.count, 1);
    if (sampling->has_told_of_pace || sampling->spool.dump_count < BRISK_DUMP_COUNT ||
        rate < BRISK_DUMPS_PER_SECOND)
        return;
    sampling->has_told_of_pace = true;
    char *text = string_format("the program writes %" PRId64 " dumps a second, which slows it. "
                               "With MALLOC_CONF=lg_prof_interval:30 it writes one for each GiB "
                               "that it allocates",
                               rate);
    link_send(session->assignment->link, MESSAGE_WARNING, 0, text);
    free(text);
}

static void tell_of_losses(struct session *session)
{
    struct sampling *sampling = &session->sampling;
    if (sampling->archive.failure != 0 && !session->has_told_of_failure)
        note(session, NOTE_KIND_INCOMPLETE,
             string_format("dumps cannot be written (%s), so some are missing; the program is not "
                           "affected",
                           strerror(sampling->archive.failure)));
    session->has_told_of_failure = sampling->archive.failure != 0;

    if (sampling->archive.forgotten_count > 0 && !sampling->has_told_of_forgetting)
        note(session, NOTE_KIND_INCOMPLETE,
             string_format("the processes with the smallest heaps are left out: the folder holds "
                           "%d that have ended, and %s",
                           ARCHIVE_MOST_ENDED, format_bytes(sampling->archive.byte_limit).text));
    sampling->has_told_of_forgetting = sampling->archive.forgotten_count > 0;
}

void sampling_follow_heir(struct session *session)
{
    struct sampling *sampling = &session->sampling;
    struct process heir;
    if (process_read(sampling->heir, &heir))
        return;

    pid_list all = process_list_all();
    ARRAY_EACH (pid, all) {
        if (process_read(*pid, &heir) && heir.parent == getpid()) {
            sampling->heir = *pid;
            poller_follow(&session->poller, *pid);
            break;
        }
    }
    ARRAY_FREE(all);
}

static void tell_of_orphans(struct session *session)
{
    /* Not at the first check, when they may be ending too. */
    if (++session->sampling.checks_since_end == 2)
        link_send(session->assignment->link, MESSAGE_WARNING, 0,
                  "the program has ended, but what it started runs on and is being recorded; "
                  "Ctrl-C ends the recording");
}

void sampling_check(struct session *session)
{
    struct sampling *sampling = &session->sampling;
    archive_tend(&sampling->archive, session_elapsed(session), false);
    forks_look(&sampling->forks, session->program);
    tell_of_losses(session);
    tell_of_brisk_dumps(session);

    int64_t live_bytes = 0;
    ARRAY_EACH (process, sampling->archive.processes)
        live_bytes += process->release_text ? process->newest.live_bytes : 0;
    session->assignment->gauges->live_bytes = live_bytes;
    session->assignment->gauges->file_bytes = sampling->archive.file_bytes;

    if (session->has_program_ended && session->has_descendants)
        tell_of_orphans(session);
}

static void note_silent_workers(struct session *session)
{
    int64_t count = 0;
    ARRAY_EACH (worker, session->sampling.forks.workers)
        count += !archive_knows(&session->sampling.archive, *worker);
    if (count > 0)
        note(session, NOTE_KIND_INCOMPLETE,
             string_format("%" PRId64 " of the processes wrote no dump, so their heaps are "
                           "missing. Let them call exit, or have them dump for each MiB with "
                           "MALLOC_CONF=lg_prof_interval:20",
                           count));
}

/* Where the last dumps do not show the heap at the run's end. */
static void note_ends(struct session *session)
{
    int64_t abrupt_count = 0;
    int64_t early_count = 0;
    ARRAY_EACH (process, session->sampling.archive.processes) {
        if (!process->release_text)
            continue;
        abrupt_count += process->end > 0 && !process->newest.is_final && !process->is_shell;
        early_count +=
            process->end > 0 && process->end + LONGEST_SHUTDOWN < session_elapsed(session);
    }

    if (session->fatal_signal != 0)
        note(session, NOTE_KIND_INCOMPLETE,
             string_format("the program died of signal %d (%s), so all after its last dump is "
                           "missing",
                           session->fatal_signal, strsignal(session->fatal_signal)));
    else if (abrupt_count > 0)
        note(session, NOTE_KIND_INCOMPLETE,
             string_format("%" PRId64 " of the processes ended by a signal or _exit, so all after "
                           "their last dumps is missing",
                           abrupt_count));
    if (early_count > 0)
        note(session, NOTE_KIND_REMARK,
             string_format("%" PRId64 " of the processes ended before the run did, and what they "
                           "held last still counts in every total",
                           early_count));
    if (session->sampling.archive.released_count > 0)
        note(session, NOTE_KIND_REMARK,
             string_format("%" PRId64 " of the processes ended before the run did, and count only "
                           "until then: see the timeline, or use --at",
                           session->sampling.archive.released_count));
    if (session->has_descendants)
        sampling_store_note(session, NOTE_KIND_REMARK,
                            "the program ran on after the recording, which ends at its last dump");
    if (session->sampling.spool.lost_count > 0)
        note(session, NOTE_KIND_INCOMPLETE,
             string_format("%" PRId64 " of jemalloc's dumps are lost: the temporary directory was "
                           "full, or their process was killed as it wrote",
                           session->sampling.spool.lost_count));
}

int sampling_finish(struct session *session)
{
    struct sampling *sampling = &session->sampling;
    do
        sampling_take_dumps(session);
    while (sampling->spool.waiting.count > 0 && !session->has_descendants);
    sampling->is_over = true;
    archive_tend(&sampling->archive, session_elapsed(session), true);
    tell_of_losses(session);
    note_ends(session);
    note_silent_workers(session);
    if (sampling->archive.failure == 0)
        sampling->archive.failure =
            recording_folder_note(sampling->archive.folder, RECORDING_END "\n");

    if (sampling->spool.dump_count == 0)
        string_list_add(&session->result.warnings,
                        "jemalloc wrote no dump: the program is linked statically, is set-user-ID, "
                        "has an allocator of its own, or neither allocated 8 MiB nor called exit");
    else if (sampling->spool.dump_count < FEW_DUMPS && session_elapsed(session) > SHORTEST_TIMELINE)
        string_list_add(&session->result.warnings,
                        "the program allocated little, so there are few dumps. With "
                        "MALLOC_CONF=lg_prof_interval:18,lg_prof_sample:12 there is one for each "
                        "256 KiB");
    if (sampling->archive.dump_count == 0)
        string_replace(&session->result.trace_path, NULL);
    return sampling->archive.failure;
}
