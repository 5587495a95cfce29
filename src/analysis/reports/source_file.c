#include "analysis/reports/source_file.h"

#include "io/input.h"

#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SOURCE_FILE_LIMIT = 32 * 1024 * 1024,
    TAB_STOP = 4,
};

bool source_map_add(void *maps, const char *argument, struct error *error)
{
    if (!strchr(argument, '='))
        return error_set(error, "give OLD=NEW, such as /build/app=/srv/app");
    string_list_add(maps, argument);
    return true;
}

/* NULL unless the path starts with the whole directories of OLD. An empty OLD fits any path. */
static char *apply_map(const char *path, const char *map)
{
    size_t length = strcspn(map, "=");
    const char *replacement = map + length + 1;
    while (length > 0 && map[length - 1] == '/')
        length--;
    if (strncmp(path, map, length) != 0 ||
        (length > 0 && path[length] != '/' && path[length] != '\0'))
        return NULL;

    const char *rest = path + length + strspn(path + length, "/");
    return string_format("%s%s%s", replacement, *replacement && *rest ? "/" : "", rest);
}

/* An HPCToolkit database holds copies of the sources, and names them from its own folder. */
static char *place_in_database(const char *path, const struct recording *recording)
{
    struct stat status;
    if (path[0] == '/' || !text_equals(recording->format, "hpctoolkit") ||
        stat(recording->path, &status) != 0)
        return NULL;

    char *opened = string_copy(recording->path);
    char *place = string_format("%s/%s", S_ISDIR(status.st_mode) ? opened : dirname(opened),
                                text_starts_with(path, "./") ? path + 2 : path);
    free(opened);
    return place;
}

/* Takes over the path, which may be NULL. */
static char *keep_if_present(char *path)
{
    if (path && access(path, F_OK) == 0)
        return path;
    free(path);
    return NULL;
}

static char *locate(const char *recorded_path, const string_list *path_maps,
                    const struct trace *trace)
{
    char *path = NULL;
    for (size_t i = 0; !path && path_maps && i < path_maps->count; i++)
        path = keep_if_present(apply_map(recorded_path, path_maps->items[i]));

    /* Backwards, so that a diff's base comes last. */
    for (size_t i = trace->recordings.count; !path && i-- > 0;)
        path = keep_if_present(place_in_database(recorded_path, &trace->recordings.items[i]));
    return path ? path : string_copy(recorded_path);
}

static char *expand_tabs(struct span line)
{
    char *text = memory_resize(NULL, line.length + 1, TAB_STOP);
    size_t length = 0;
    for (size_t i = 0; i < line.length; i++) {
        if (line.start[i] != '\t') {
            text[length++] = line.start[i];
            continue;
        }
        do
            text[length++] = ' ';
        while (length % TAB_STOP != 0);
    }
    string_replace(&text, string_copy_span(text, length));
    return text;
}

static bool read_lines(struct source_file *file, struct error *error)
{
    struct stat status;
    if (stat(file->path, &status) != 0)
        return error_set(error, "%s. If it is elsewhere on this machine, pass --source-map OLD=NEW",
                         strerror(errno));
    if (!S_ISREG(status.st_mode))
        return error_set(error, "not a regular file");

    struct input input;
    if (!input_open(&input, file->path, NULL, error))
        return false;
    struct span content = input_peek(&input, SOURCE_FILE_LIMIT + 1);
    bool is_read =
        content.length <= SOURCE_FILE_LIMIT
            ? input_check(&input, error)
            : error_set(error, "larger than the limit of %d MiB", SOURCE_FILE_LIMIT >> 20);
    for (struct span line; is_read && span_next_line(&content, &line);)
        ARRAY_PUSH(file->lines, expand_tabs(line));
    input_close(&input);
    return is_read;
}

struct source_file source_file_read(const char *recorded_path, const string_list *path_maps,
                                    const struct trace *trace)
{
    struct source_file file = { .recorded_path = string_copy(recorded_path),
                                .path = locate(recorded_path, path_maps, trace) };

    /* Otherwise `-x` or `+cmd` would be an editor's option, and `-` standard input. */
    if (file.path[0] == '-' || file.path[0] == '+')
        string_replace(&file.path, string_format("./%s", file.path));

    struct error error;
    if (!read_lines(&file, &error))
        file.problem = string_format("%s: %s", file.path, error.message);
    return file;
}

void source_file_free(struct source_file *file)
{
    free(file->recorded_path);
    free(file->path);
    free(file->problem);
    string_list_free(&file->lines);
    *file = (struct source_file){ 0 };
}
