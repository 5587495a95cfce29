#include "store.h"

#include "io/folder.h"
#include "io/input.h"
#include "io/output.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define SUFFIX ".visit"

enum {
    SIZE_LIMIT = 16 * 1024 * 1024,
    MOST_VISITS = 50,
    MOST_WITH_UNSAVED_RULES = 200,
    LEFTOVER_SECONDS = 3600, /* a temporary file of this age has lost its writer */
};

/* By the XDG specification, a relative setting counts as none. */
char *visit_store_find(void)
{
    const char *base = getenv("XDG_STATE_HOME");
    if (base && *base == '/')
        return text_equals(base, "/dev/null") ? NULL : string_format("%s/stackdive", base);
    const char *home = getenv("HOME");
    return home && *home == '/' ? string_format("%s/.local/state/stackdive", home) : NULL;
}

static char *format_key(const fingerprint_list *files)
{
    unsigned long sum = 0;
    ARRAY_EACH (file, *files)
        sum = crc32(sum, (const unsigned char *)file->path, (unsigned)strlen(file->path));
    return string_format("%08lx", sum);
}

char *visit_store_new_path(const char *folder, const fingerprint_list *files)
{
    char *key = format_key(files);
    char *path = string_format("%s/%s-%ld-%llx" SUFFIX, folder, key, (long)getpid(),
                               (unsigned long long)clock_nanoseconds());
    free(key);
    return path;
}

/* A state names files to open and rules that hide costs, so another user's is not trusted. */
static bool is_ours(const char *folder)
{
    struct stat status;
    return stat(folder, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

/* False if it is gone, as when another explorer has just removed it. */
static bool read_entry(const char *folder, const struct folder_entry *entry,
                       struct stored_visit *stored)
{
    *stored = (struct stored_visit){ .path = string_format("%s/%s", folder, entry->name),
                                     .modified = entry->modified };
    struct input input;
    struct error ignored;
    if (entry->is_directory || !input_open(&input, stored->path, NULL, &ignored)) {
        free(stored->path);
        return false;
    }
    stored->reading = visit_parse(&stored->visit, input_peek(&input, SIZE_LIMIT));
    input_close(&input);
    return true;
}

static void stored_visit_free(struct stored_visit *stored)
{
    free(stored->path);
    visit_free(&stored->visit);
}

stored_visit_list visit_store_list(const char *folder, const fingerprint_list *files)
{
    stored_visit_list visits = { 0 };
    if (!folder || !is_ours(folder))
        return visits;

    char *key = files ? format_key(files) : string_copy("");
    struct folder_survey survey = folder_survey(folder);
    ARRAY_EACH (entry, survey.entries) {
        struct stored_visit stored;
        if (!text_starts_with(entry->name, key) || !span_ends_with(span_of(entry->name), SUFFIX) ||
            !read_entry(folder, entry, &stored))
            continue;

        bool is_sound = stored.reading == VISIT_SOUND;
        if (files && is_sound && !fingerprints_are_of_same_paths(files, &stored.visit.files))
            stored_visit_free(&stored);
        else
            ARRAY_PUSH(visits, stored);
        if (!files && is_sound)
            break;
    }
    folder_survey_free(&survey);
    free(key);
    return visits;
}

void stored_visits_free(stored_visit_list *visits)
{
    ARRAY_EACH (stored, *visits)
        stored_visit_free(stored);
    ARRAY_FREE(*visits);
}

static bool make_folder(const char *folder, struct error *error)
{
    for (const char *slash = folder; (slash = strchr(slash + 1, '/'));) {
        char *parent = span_copy(span_between(folder, slash));
        mkdir(parent, S_IRWXU);
        free(parent);
    }
    if (mkdir(folder, S_IRWXU) != 0 && errno != EEXIST)
        return error_set(error, "cannot make %s: %s", folder, strerror(errno));
    return (is_ours(folder) && chmod(folder, S_IRWXU) == 0) ||
           error_set(error, "%s is not a folder of yours", folder);
}

bool visit_store_write(const char *folder, const char *path, const char *text, struct error *error)
{
    struct output output;
    if (!make_folder(folder, error) || !output_open(&output, path, error))
        return false;
    fchmod(fileno(output.stream), S_IRUSR | S_IWUSR);
    fputs(text, output.stream);
    return output_commit(&output, error);
}

void visit_store_set_aside(const struct stored_visit *stored)
{
    char *former = string_format("%s" FORMER_SUFFIX, stored->path);
    rename(stored->path, former);
    free(former);
}

void visit_store_remove(const struct stored_visit *stored)
{
    struct stat status;
    if (stat(stored->path, &status) == 0 && status.st_mtim.tv_sec == stored->modified.tv_sec &&
        status.st_mtim.tv_nsec == stored->modified.tv_nsec)
        unlink(stored->path);
}

static void remove_leftovers(const char *folder)
{
    string_list paths = folder_list_paths(folder, ".stackdive-*");
    ARRAY_EACH (path, paths) {
        struct stat status;
        if (stat(*path, &status) == 0 && time(NULL) - status.st_mtime > LEFTOVER_SECONDS)
            unlink(*path);
    }
    string_list_free(&paths);
}

void visit_store_prune(const char *folder)
{
    struct folder_survey survey = folder_survey(folder);
    size_t kept = 0;
    ARRAY_EACH (entry, survey.entries) {
        struct stored_visit stored;
        if (!strstr(entry->name, SUFFIX) || ++kept <= MOST_VISITS ||
            !read_entry(folder, entry, &stored))
            continue;
        if (kept > MOST_WITH_UNSAVED_RULES || visit_count_unsaved(&stored.visit) == 0) {
            visit_store_remove(&stored);
            kept--;
        }
        stored_visit_free(&stored);
    }
    folder_survey_free(&survey);
    remove_leftovers(folder);
}
