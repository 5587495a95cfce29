/* The lines that `record` adds to its files. They are comments to every other reader. */
#pragma once

/* Near the top of both the trace and the counter file, before a word that no other recording has.
 */
#define RECORDING_MARK "# stackdive recording "

/* After the mark, where several processes are recorded together: before an id and a command. */
#define RECORDING_PROCESS "# stackdive process "

/*
 * Where a module is loaded, before any address in it. BUILD-ID, which may be "-", is followed by
 * the fields of a raw `m` record: LENGTH PATH BIAS {ADDRESS SIZE}...
 */
#define RECORDING_MODULE "# stackdive module "

/* After that, before LENGTH PATH: the interpreter may take names from another build there. */
#define RECORDING_MISNAMED "# stackdive misnamed "

/*
 * Anywhere in the trace, before a kind and a text: what the recorder saw and heaptrack did not.
 * The text is a warning, whatever the kind.
 */
#define RECORDING_NOTE "# stackdive note "

/* The kind of a note that says why events are missing. */
#define NOTE_KIND_INCOMPLETE "incomplete"

/* That of one that leaves the recording complete. */
#define NOTE_KIND_REMARK "remark"

/* That of one whose text is the process numbers of workers that have files of their own. */
#define NOTE_KIND_WORKERS "workers"
#define WORKERS_WARNING                                                                            \
    "this is a master process, whose workers were recorded too: open all their files together"

/* In a folder of dumps: a RECORDING_TIME for the start of the run, RECORDING_NOTEs, and the end. */
#define RECORDING_NOTES_FILE "run.notes"
#define RECORDING_END "# stackdive end"

/* After a dump's memory map, before nanoseconds since 1970. A copy loses the file's own date. */
#define RECORDING_TIME "# stackdive time "

/* There too, before BUILD-ID PATH. */
#define RECORDING_BUILD "# stackdive build "
