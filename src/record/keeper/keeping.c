#include "keeping.h"

#include "io/input.h"
#include "io/output.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static char **path_of(struct record_result *result, enum kept_part part)
{
    return part == KEPT_TRACE ? &result->trace_path : &result->counters_path;
}

/* run.zst becomes run.1234.zst, by our process id. */
static char *spare_name(const char *path)
{
    const char *extension = strrchr(text_base_name(path), '.');
    if (!extension)
        extension = path + strlen(path);
    return string_format("%.*s.%ld%s", (int)(extension - path), path, (long)getpid(), extension);
}

static bool is_worth_keeping(const char *path, struct stat *status)
{
    return path && stat(path, status) == 0 && S_ISREG(status->st_mode) && status->st_size > 0;
}

/* A link stays, and leads to the new file. */
static char *real_name(const char *path)
{
    struct stat status;
    char *real = lstat(path, &status) == 0 && S_ISLNK(status.st_mode) ? realpath(path, NULL) : NULL;
    return real ? real : string_copy(path);
}

static void shelter_older(struct kept_file *file, const char *former)
{
    struct stat status;
    char *refuge = string_format("%s.%ld", former, (long)getpid());
    if (lstat(former, &status) == 0 && !S_ISDIR(status.st_mode) && rename(former, refuge) == 0) {
        file->older_path = string_copy(former);
        file->older_refuge = refuge;
    } else {
        free(refuge);
    }
}

/* 0, or why the file is still in the way. */
static int step_aside(struct kept_file *file, const char *path, bool displaces_older)
{
    bool is_kept = is_worth_keeping(path, &file->status);
    if (!is_kept && !displaces_older)
        return 0;

    char *real = real_name(path);
    file->former = string_format("%s" FORMER_SUFFIX, real);
    shelter_older(file, file->former);
    int cause = is_kept && rename(real, file->former) != 0 ? errno : 0;
    if (is_kept && cause == 0)
        file->path = real;
    else
        free(real);
    return cause;
}

static void release(struct kept_file *file)
{
    free(file->path);
    free(file->former);
    free(file->older_path);
    free(file->older_refuge);
    *file = (struct kept_file){ 0 };
}

static void bring_back(struct keeping *keeping)
{
    for (enum kept_part part = 0; part < KEPT_PART_COUNT; part++) {
        struct kept_file *file = &keeping->files[part];
        bool has_left = !file->path || rename(file->former, file->path) == 0;
        if (has_left && file->older_refuge)
            rename(file->older_refuge, file->older_path);
        release(file);
    }
}

/* The name of the trace that these earlier counters belong to; NULL if they stand alone. */
static char *partner_of(const char *counters_path)
{
    enum {
        HEAD_LENGTH = 8 * 1024
    };
    char head[HEAD_LENGTH + INPUT_PADDING];
    struct stat status;
    struct span stem = span_of(counters_path);
    if (!is_worth_keeping(counters_path, &status) || !span_take_suffix(&stem, ".counters") ||
        span_contains(input_sample(counters_path, head, HEAD_LENGTH), "\nalone\n"))
        return NULL;
    return string_format("%.*s.zst", (int)stem.length, stem.start);
}

void keeping_begin(struct keeping *keeping, struct record_result *result)
{
    keeping->awaits_trace = result->trace_path;
    struct kept_file *trace = &keeping->files[KEPT_TRACE];
    char *partner = keeping->awaits_trace ? NULL : partner_of(result->counters_path);
    int cause = step_aside(trace, partner ? partner : result->trace_path, false);
    free(partner);

    /* Counters from before that trace must not stay beside it. */
    if (cause == 0)
        cause = step_aside(&keeping->files[KEPT_COUNTERS], result->counters_path, trace->path);
    if (cause == 0)
        return;

    bring_back(keeping);
    string_list_format(&result->warnings,
                       "the earlier recording could not be renamed to *" FORMER_SUFFIX
                       " (%s), so this one has another name",
                       strerror(cause));
    for (enum kept_part part = 0; part < KEPT_PART_COUNT; part++) {
        char **path = path_of(result, part);
        if (*path)
            string_replace(path, spare_name(*path));
    }
}

void keeping_hand_on(const struct keeping *keeping, enum kept_part part, int descriptor)
{
    if (keeping->files[part].path)
        file_take_after(descriptor, &keeping->files[part].status);
}

/* What little a failed recording holds may be all there is to know of that run. */
static void give_way(char **path)
{
    struct stat status;
    if (!is_worth_keeping(*path, &status))
        return;

    char *real = real_name(*path);
    string_replace(path, spare_name(real));
    rename(real, *path);
    free(real);
}

void keeping_end(struct keeping *keeping, bool is_written, struct record_result *result)
{
    const struct kept_file *trace = &keeping->files[KEPT_TRACE];
    const struct kept_file *main_file = trace->path ? trace : &keeping->files[KEPT_COUNTERS];
    bool has_failed = !is_written || (keeping->awaits_trace && trace->path && !result->trace_path);
    if (main_file->path && has_failed) {
        for (enum kept_part part = 0; part < KEPT_PART_COUNT; part++)
            give_way(path_of(result, part));
        string_list_format(&result->warnings,
                           "this recording failed, so %s is still the earlier one; what "
                           "there is of it is in %s",
                           main_file->path,
                           result->trace_path ? result->trace_path : result->counters_path);
        bring_back(keeping);
        return;
    }

    result->former_path = main_file->path ? string_copy(main_file->former) : NULL;
    for (enum kept_part part = 0; part < KEPT_PART_COUNT; part++) {
        if (keeping->files[part].older_refuge)
            unlink(keeping->files[part].older_refuge);
        release(&keeping->files[part]);
    }
}
