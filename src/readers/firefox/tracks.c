#include "import.h"

#include <ctype.h>

/* An id is text: samply writes "19760.1" for the second use of one, and old files have words. */
static int64_t leading_number(const char *id, int64_t otherwise)
{
    return isdigit((unsigned char)id[0]) ? strtoll(id, NULL, 10) : otherwise;
}

static uint64_t thread_key(const struct thread *member, int64_t tid)
{
    return hash_mix(hash_mix(0, member->pid), (uint64_t)tid);
}

/* Maps each pid to its process's name, or else to that of its main thread. */
static struct id_map name_processes(const struct profile *profile, const struct process *process)
{
    struct id_map names = { 0 };
    ARRAY_EACH (thread, process->threads)
        if (thread->is_main || text_equals(profile_text(profile, thread->name), "GeckoMain"))
            id_map_set(&names, thread->pid, thread->name);
    ARRAY_EACH (thread, process->threads)
        if (thread->process_name != NO_STRING)
            id_map_set(&names, thread->pid, thread->process_name);
    return names;
}

static void add_track(struct import *import, const struct thread *thread, text_id process_name)
{
    const struct profile *profile = import->profile;
    const char *name = profile_text(profile, thread->name);
    char *label = process_name == NO_ID || process_name == NO_STRING || process_name == thread->name
                      ? string_copy(name)
                      : string_format("%s: %s", profile_text(profile, process_name), name);
    int64_t position = (int64_t)builder_trace(import->builder)->tracks.count;
    int64_t tid = leading_number(profile_text(profile, thread->tid), -1);
    struct track track = {
        .process = leading_number(profile_text(profile, thread->pid), NO_PROCESS),
        .thread = tid >= 0 ? tid : position,
        .label = builder_take_string(import->builder, label),
    };
    track_id id = builder_add_track(import->builder, track);
    if (tid >= 0)
        id_map_set(&import->track_of_thread, thread_key(thread, tid), id);
}

void import_tracks(struct import *import)
{
    ARRAY_EACH (process, import->profile->processes) {
        struct id_map names = name_processes(import->profile, *process);
        ARRAY_EACH (thread, (*process)->threads) {
            bool has_name = thread->process_name != NO_STRING;
            add_track(import, thread,
                      has_name ? thread->process_name : id_map_get(&names, thread->pid));
        }
        id_map_free(&names);
    }
}

track_id scope_track_of(const struct scope *scope, cell tid)
{
    if (!(tid > 0 && tid < COST_LIMIT))
        return scope->track;
    uint64_t key = thread_key(scope->thread, (int64_t)tid);
    track_id track = id_map_get(&scope->import->track_of_thread, key);
    return track != NO_ID ? track : scope->track;
}
