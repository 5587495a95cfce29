#include "spool.h"

#include "base/text.h"
#include "io/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#define STEM "dump"

enum {
    LONGEST_DUMP = 256 * 1024 * 1024,
    EVENTS_LENGTH = 64 * 1024,
};

static char *make_directory(const char *parent, const char *stem)
{
    char *path = string_format("%s/%sXXXXXX", parent, stem);
    if (!mkdtemp(path))
        string_replace(&path, NULL);
    return path;
}

/* A server that root starts may hand its work to another user. */
static bool admit_other_users(const struct spool *spool)
{
    return geteuid() != 0 ||
           (chmod(spool->outer, S_IRWXU | S_IXGRP | S_IXOTH) == 0 &&
            chmod(spool->inner, S_ISVTX | S_IRWXU | S_IWGRP | S_IXGRP | S_IWOTH | S_IXOTH) == 0);
}

bool spool_open(struct spool *spool, struct error *error)
{
    /* The program may change its directory, and a comma would end the option. */
    const char *parent = getenv("TMPDIR");
    if (!parent || *parent != '/' || strchr(parent, ','))
        parent = "/tmp";

    *spool = (struct spool){ .watch = inotify_init1(IN_CLOEXEC | IN_NONBLOCK) };
    if (spool->watch < 0)
        return error_set(error, "cannot watch for dumps with inotify: %s", strerror(errno));
    spool->outer = make_directory(parent, "stackdive-dumps.");
    spool->inner = spool->outer ? make_directory(spool->outer, "") : NULL;
    return (spool->inner && admit_other_users(spool) &&
            inotify_add_watch(spool->watch, spool->inner, IN_CLOSE_WRITE) >= 0) ||
           error_set(error, "cannot make and watch a directory in %s: %s. Set TMPDIR to another",
                     parent, strerror(errno));
}

char *spool_prefix(const struct spool *spool)
{
    return string_format("%s/" STEM, spool->inner);
}

static void discard_all(struct spool *spool)
{
    string_list paths = folder_list_paths(spool->inner, "*");
    ARRAY_EACH (path, paths)
        spool->lost_count += unlink(*path) == 0;
    string_list_free(&paths);
}

void spool_look(struct spool *spool)
{
    string_list_free(&spool->waiting);
    spool->taken = 0;

    char events[EVENTS_LENGTH];
    ssize_t length = read(spool->watch, events, sizeof events);
    struct inotify_event event;
    for (ssize_t start = 0; start < length; start += (ssize_t)(sizeof event + event.len)) {
        memcpy(&event, events + start, sizeof event);
        if (event.mask & IN_Q_OVERFLOW)
            discard_all(spool);
        else if (event.len > 0)
            string_list_add(&spool->waiting, events + start + sizeof event);
    }
}

/* NULL unless it is whole. Another user may have made the file, so no link is followed. */
static char *read_dump(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0)
        return NULL;

    struct stat status;
    char *text = NULL;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= LONGEST_DUMP) {
        text = NEW_ARRAY(char, (size_t)status.st_size + 1);
        if (read(file, text, (size_t)status.st_size) != status.st_size ||
            !text_starts_with(text, "heap_v2/") || !strstr(text, "\nMAPPED_LIBRARIES:\n") ||
            text[status.st_size - 1] != '\n')
            string_replace(&text, NULL);
    }
    close(file);
    return text;
}

/* After an exec the numbers start again, and the file then holds the later dump. */
static bool comes_again(const struct spool *spool, const char *name)
{
    string_list later = { .items = spool->waiting.items + spool->taken,
                          .count = spool->waiting.count - spool->taken };
    return string_list_has(&later, name);
}

bool spool_take(struct spool *spool, struct spooled_dump *dump)
{
    while (spool->taken < spool->waiting.count) {
        struct span name = span_of(spool->waiting.items[spool->taken++]);
        if (comes_again(spool, name.start))
            continue;

        char *path = string_format("%s/%s", spool->inner, name.start);
        char *text = span_take_prefix(&name, STEM ".") ? read_dump(path) : NULL;
        bool was_there = unlink(path) == 0;
        free(path);

        spool->dump_count += was_there;
        spool->lost_count += was_there && !text;
        if (text) {
            *dump = (struct spooled_dump){ (pid_t)strtol(name.start, NULL, 10),
                                           span_ends_with(name, ".f.heap"), text };
            return true;
        }
    }
    return false;
}

void spool_close(struct spool *spool)
{
    if (spool->inner) {
        discard_all(spool);
        rmdir(spool->inner);
    }
    if (spool->outer)
        rmdir(spool->outer);
}
