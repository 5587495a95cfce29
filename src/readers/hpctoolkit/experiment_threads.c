/* Finds the threads of an older database, from the names of its files or a merged file's index. */
#include "../words.h"
#include "binary.h"
#include "experiment.h"

#include <string.h>

enum {
    FIRST_GPU_THREAD = 500,
    FIELDS_AFTER_THREAD = 3, /* host, process id and generation */
    MERGED_HEADER_SIZE = 8,
    MERGED_ENTRY_SIZE = 16,
    MERGED_FOOTER_SIZE = 8,
};

static track_id add_track(struct experiment *experiment, uint32_t rank, uint32_t thread)
{
    bool is_gpu = experiment->has_gpu_code && thread >= FIRST_GPU_THREAD;
    char *label = string_format("RANK %u %s %u", rank, is_gpu ? "GPUSTREAM" : "THREAD", thread);
    struct track track = { rank, thread,
                           builder_take_string(experiment->database->builder, label) };
    track_id id = database_add_track(experiment->database, track, is_gpu);
    ARRAY_EXTEND(experiment->next_namesake, (size_t)id + 1, NO_ID);
    return id;
}

track_id experiment_track(struct experiment *experiment, uint32_t rank, uint32_t thread,
                          struct id_map *taken)
{
    uint64_t key = (uint64_t)rank << 32 | thread;
    track_id previous = taken ? id_map_get(taken, key) : NO_ID;
    track_id track = previous == NO_ID ? id_map_get(&experiment->track_of_thread, key)
                                       : experiment->next_namesake.items[previous];
    if (track == NO_ID) {
        track = add_track(experiment, rank, thread);
        if (previous == NO_ID)
            id_map_set(&experiment->track_of_thread, key, track);
        else
            experiment->next_namesake.items[previous] = track;
    }
    if (taken)
        id_map_set(taken, key, track);
    return track;
}

/* A search for the files of one kind. */
struct search {
    struct experiment *experiment;
    thread_files *files;
    struct id_map taken;
};

static void add_file(struct search *search, const char *name, uint32_t rank, uint32_t thread,
                     uint64_t start)
{
    track_id track = experiment_track(search->experiment, rank, thread, &search->taken);
    ARRAY_PUSH(*search->files, (struct thread_file){ string_copy(name), start, UINT64_MAX, track });
}

/* Takes the field after the last dash off a name. NO_ID if it is no decimal number. */
static uint32_t take_last_field(struct span *name)
{
    const char *dash = memrchr(name->start, '-', name->length);
    if (!dash)
        return NO_ID;
    struct span field = span_between(dash + 1, span_end(*name));
    *name = span_between(name->start, dash);
    int64_t number;
    return word_to_number(field, &number) && number < NO_ID ? (uint32_t)number : NO_ID;
}

/* PROGRAM-RANK-THREAD-HOST-PID-GENERATION.EXTENSION, where the program may have dashes too. */
static void add_named_file(struct search *search, const char *name)
{
    const char *dot = strrchr(name, '.');
    struct span rest = dot ? span_between(name, dot) : span_of(name);
    for (int i = 0; i < FIELDS_AFTER_THREAD; i++)
        take_last_field(&rest);
    uint32_t thread = take_last_field(&rest);
    uint32_t rank = take_last_field(&rest);
    if (rank != NO_ID && thread != NO_ID)
        add_file(search, name, rank, thread, 0);
    else
        builder_warn_incomplete(search->experiment->database->builder,
                                "%s is left out, as its name tells no rank and thread", name);
}

static uint32_t zero_if_missing(uint32_t number)
{
    return number > INT32_MAX ? 0 : number;
}

static bool read_merged_index(struct search *search, struct binary *file, const char *name,
                              struct error *error)
{
    file->is_big_endian = true;
    struct binary_array index = { MERGED_HEADER_SIZE, binary_u32(file, 4), MERGED_ENTRY_SIZE };
    if (file->has_overrun || !binary_holds(file, index, MERGED_ENTRY_SIZE))
        return binary_check(file, error);

    for (uint64_t i = 0; i < index.count; i++) {
        uint64_t entry = binary_item(index, i);
        uint64_t start = binary_u64(file, entry + 8);
        if (i > 0 && start < ARRAY_LAST(*search->files).start)
            return error_set(error, "it is damaged: its index is out of order; copy it again");
        if (i > 0)
            ARRAY_LAST(*search->files).end = start;
        add_file(search, name, zero_if_missing(binary_u32(file, entry)),
                 zero_if_missing(binary_u32(file, entry + 4)), start);
    }

    bool has_footer = span_ends_with(file->bytes, "\xff\xff\xff\xff\xde\xad\xf0\x0d");
    if (has_footer && index.count > 0)
        ARRAY_LAST(*search->files).end = file->bytes.length - MERGED_FOOTER_SIZE;
    if (!has_footer)
        builder_warn_incomplete(search->experiment->database->builder,
                                "%s is cut off: it is read as far as it goes", name);
    return true;
}

static bool add_merged_files(struct search *search, const char *name, struct error *error)
{
    struct binary file;
    bool is_read = binary_open(&file, search->experiment->folder, name, error) &&
                   read_merged_index(search, &file, name, error);
    binary_close(&file);
    return is_read || error_prefix(error, "%s", name);
}

/* The viewer merges the files when it first opens a database, and then deletes them. */
static bool find_files(struct experiment *experiment, const char *merged_name, const char *pattern,
                       thread_files *files, struct error *error)
{
    struct search search = { .experiment = experiment, .files = files };
    bool is_found = true;
    if (folder_has(experiment->folder, merged_name)) {
        is_found = add_merged_files(&search, merged_name, error);
    } else {
        string_list names = folder_list(experiment->folder, pattern);
        ARRAY_EACH (name, names)
            add_named_file(&search, *name);
        string_list_free(&names);
    }
    id_map_free(&search.taken);
    return is_found;
}

bool experiment_find_thread_files(struct experiment *experiment, struct error *error)
{
    if (!experiment->folder)
        return true;

    struct builder *builder = experiment->database->builder;
    for (size_t i = 0; i < experiment->groups.count; i++) {
        struct metric_group *group = &experiment->groups.items[i];
        char *merged_name = string_format("experiment-%zu.mdb", i + 1);
        bool is_found = find_files(experiment, merged_name, builder_text(builder, group->pattern),
                                   &group->files, error);
        free(merged_name);
        if (!is_found)
            return false;
    }

    struct error fault;
    if (!find_files(experiment, "experiment.mt", "*.hpctrace", &experiment->traces, &fault))
        builder_warn(builder, "traces are missing: %s", fault.message);
    return true;
}

void thread_files_free(thread_files *files)
{
    ARRAY_EACH (file, *files)
        free(file->name);
    ARRAY_FREE(*files);
}
