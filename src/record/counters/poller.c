#include "poller.h"

#include "field.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

enum {
    KEPT_DESCRIPTOR_LIMIT = 256,
    READ_SIZE = 64 * 1024,
    COUNTER_FILE_LIMIT = 16 * 1024 * 1024,
};

static bool read_to_end(struct poller *poller, int descriptor, size_t limit, struct error *error)
{
    while (poller->content.count < limit) {
        ARRAY_RESERVE(poller->content, poller->content.count + READ_SIZE);
        ssize_t count = read(descriptor, poller->content.items + poller->content.count,
                             MIN(READ_SIZE, limit - poller->content.count));
        if (count <= 0)
            return count == 0 || error_set(error, "%s", strerror(errno));
        poller->content.count += (size_t)count;
    }
    return limit < COUNTER_FILE_LIMIT ||
           error_set(error, "it is larger than the limit of %d MiB", COUNTER_FILE_LIMIT >> 20);
}

/* The kernel's own files are never replaced, and opening one costs about as much as reading it. */
static bool is_worth_keeping(int descriptor)
{
    struct statfs system;
    return descriptor < KEPT_DESCRIPTOR_LIMIT && fstatfs(descriptor, &system) == 0 &&
           (system.f_type == PROC_SUPER_MAGIC || system.f_type == SYSFS_MAGIC ||
            system.f_type == CGROUP_SUPER_MAGIC || system.f_type == CGROUP2_SUPER_MAGIC);
}

static void close_file(struct polled_counter *counter)
{
    if (counter->descriptor >= 0)
        close(counter->descriptor);
    counter->descriptor = -1;
}

static bool read_file(struct poller *poller, struct polled_counter *counter, uint64_t offset,
                      size_t limit, struct error *error)
{
    /* Some files of a process go stale when it runs another program. */
    poller->content.count = 0;
    if (counter->descriptor >= 0 && lseek(counter->descriptor, (off_t)offset, SEEK_SET) >= 0 &&
        read_to_end(poller, counter->descriptor, limit, error) && poller->content.count > 0)
        return true;

    close_file(counter);
    poller->content.count = 0;
    counter->descriptor = open(counter->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (counter->descriptor < 0)
        return error_set(error, "%s", strerror(errno));

    bool is_read = offset > 0 && lseek(counter->descriptor, (off_t)offset, SEEK_SET) < 0
                       ? error_set(error, "%s", strerror(errno))
                       : read_to_end(poller, counter->descriptor, limit, error);
    if (!is_worth_keeping(counter->descriptor))
        close_file(counter);
    return is_read;
}

static struct span content_of(const struct poller *poller)
{
    return (struct span){ poller->content.items, poller->content.count };
}

/* In a container, version 1 names groups from the host's root, but mounts only the container's. */
static char *file_below_container_root(struct span group)
{
    for (struct span outer;; span_split(group, '/', &outer, &group)) {
        char *path = string_format("/sys/fs/cgroup/memory/%.*s/memory.usage_in_bytes",
                                   (int)group.length, group.length > 0 ? group.start : "");
        if (group.length == 0 || access(path, F_OK) == 0)
            return path;
        free(path);
    }
}

/* The file with the memory in use of a process's control group, of version 1 or else 2. */
static char *cgroup_memory_file(struct poller *poller, pid_t pid)
{
    char *path = string_format("/proc/%ld/cgroup", (long)pid);
    struct error ignored;
    struct polled_counter groups = { .path = path, .descriptor = -1 };
    read_file(poller, &groups, 0, COUNTER_FILE_LIMIT, &ignored);
    close_file(&groups);
    string_replace(&path, string_copy("/sys/fs/cgroup/memory.current"));

    for (struct span rest = content_of(poller), line; span_next_line(&rest, &line);) {
        const char *controller = memmem(line.start, line.length, ":memory:", strlen(":memory:"));
        struct span group = controller
                                ? span_between(controller + strlen(":memory:"), span_end(line))
                                : span_skip(line, strlen("0::"));
        if (controller || span_starts_with(line, "0::"))
            string_replace(&path,
                           string_format("/sys/fs/cgroup%s%.*s/%s", controller ? "/memory" : "",
                                         (int)group.length, group.start,
                                         controller ? "memory.usage_in_bytes" : "memory.current"));
        if (controller && access(path, F_OK) != 0)
            string_replace(&path, file_below_container_root(group));
        if (controller)
            break;
    }
    return path;
}

static char *fill_in_path(struct poller *poller, const char *pattern, pid_t pid)
{
    if (strcmp(pattern, "{cgroup}") == 0)
        return cgroup_memory_file(poller, pid);

    struct text_stream path;
    FILE *out = text_stream_open(&path);
    for (const char *mark; (mark = strstr(pattern, "{pid}")); pattern = mark + strlen("{pid}"))
        fprintf(out, "%.*s%ld", (int)(mark - pattern), pattern, (long)pid);
    fputs(pattern, out);
    return text_stream_close(&path);
}

void poller_init(struct poller *poller, const counter_definitions *definitions, pid_t pid)
{
    *poller = (struct poller){ 0 };
    ARRAY_RESERVE(poller->content, READ_SIZE);
    ARRAY_EACH (definition, *definitions)
        ARRAY_PUSH(poller->counters,
                   (struct polled_counter){ .definition = definition,
                                            .descriptor = -1,
                                            .path = fill_in_path(poller, definition->path, pid) });
}

/* `*loaded` is the text file whose content the poller holds, so that neighbours share one read. */
static bool read_counter(struct poller *poller, struct polled_counter *counter, const char **loaded,
                         struct error *error)
{
    const struct counter_definition *definition = counter->definition;
    bool is_binary = definition->encoding == FIELD_BINARY;
    counter->has_value = (!is_binary && text_equals(*loaded, counter->path)) ||
                         read_file(poller, counter, is_binary ? definition->offset : 0,
                                   is_binary ? definition->width : COUNTER_FILE_LIMIT, error);
    *loaded = counter->has_value && !is_binary ? counter->path : NULL;
    counter->has_value =
        counter->has_value && field_read(definition, content_of(poller), &counter->value, error);
    if (!counter->has_value)
        return error_prefix(error, "counter '%s': %s", definition->text, counter->path);

    if (!counter->has_initial)
        counter->initial = counter->value;
    counter->has_initial = true;
    if (definition->is_difference && definition->type == COUNTER_REAL)
        counter->value.as_real -= counter->initial.as_real;
    else if (definition->is_difference)
        counter->value.as_unsigned -= counter->initial.as_unsigned;
    return true;
}

bool poller_read(struct poller *poller, struct error *error)
{
    const char *loaded = NULL;
    bool has_all = true;
    struct error later_cause;
    ARRAY_EACH (counter, poller->counters)
        has_all &= read_counter(poller, counter, &loaded, has_all ? error : &later_cause);
    return has_all;
}

static bool follows_program(const struct polled_counter *counter)
{
    return strstr(counter->definition->path, "{pid}") != NULL;
}

bool poller_rehearse(struct poller *poller, const counter_definitions *definitions,
                     struct error *error)
{
    poller_init(poller, definitions, getpid());
    const char *loaded = NULL;
    ARRAY_EACH (counter, poller->counters) {
        /* Outside /proc, a file named after the program is one that it has yet to write. */
        bool is_to_come = follows_program(counter) && !text_starts_with(counter->path, "/proc/");
        if (!is_to_come && !read_counter(poller, counter, &loaded, error))
            return false;
    }
    return true;
}

void poller_follow(struct poller *poller, pid_t pid)
{
    ARRAY_EACH (counter, poller->counters) {
        if (!follows_program(counter))
            continue;
        string_replace(&counter->path, fill_in_path(poller, counter->definition->path, pid));
        close_file(counter);
        counter->has_initial = false;
    }
}
