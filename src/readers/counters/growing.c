/*
 * The recorder writes new entries over the file's last line. The lines before that one are
 * settled, and go into a builder that is kept; the last goes into a fork of it.
 */
#include "growing.h"

#include "io/tail.h"
#include "lines.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct growing_file {
    char *path;
    struct counter_reader settled; /* without a builder before the first line */
    struct tail tail;              /* of the settled lines */
    ino_t inode;
};

static void forget_lines(struct growing_file *file)
{
    if (file->settled.builder)
        builder_abandon(file->settled.builder);
    *file = (struct growing_file){ .path = file->path };
}

static struct growing_file *file_named(growing_counters *files, const char *path)
{
    ARRAY_EACH (file, *files)
        if (text_equals(file->path, path))
            return file;
    ARRAY_PUSH(*files, (struct growing_file){ .path = string_copy(path) });
    return &ARRAY_LAST(*files);
}

static bool take_lines(struct counter_reader *reader, struct span text)
{
    struct error ignored;
    for (struct span line; span_next_line(&text, &line);)
        if (!counter_reader_take(reader, line, text.start[-1] == '\n', &ignored))
            return false;

    /* A read that met a write can make a bad line, which must not be kept. */
    return reader->damage.count == 0;
}

static size_t length_before_last_line(struct span text)
{
    size_t length = text.length > 0 ? text.length - 1 : 0;
    while (length > 0 && text.start[length - 1] != '\n')
        length--;
    return length;
}

/* `fresh` is all that follows the settled lines. */
static struct trace *read_on(struct growing_file *file, struct span fresh, bool *stands_alone)
{
    struct span settling = { fresh.start, length_before_last_line(fresh) };
    struct span last_line = span_skip(fresh, settling.length);
    tail_note(&file->tail, settling.start, settling.length,
              file->tail.end + (off_t)settling.length);
    if (!file->settled.builder) {
        if (!span_take_prefix(&settling, COUNTERS_SIGNATURE "1\n"))
            return NULL;
        file->settled =
            (struct counter_reader){ .builder = builder_new(file->path, NULL), .line = 1 };
    }
    if (!take_lines(&file->settled, settling))
        return NULL;

    struct counter_reader fork = file->settled;
    fork.builder = builder_fork(file->settled.builder);
    if (!take_lines(&fork, last_line) || builder_trace(fork.builder)->counters.count == 0) {
        builder_abandon(fork.builder);
        return NULL;
    }
    struct error ignored;
    counter_reader_finish(&fork);
    *stands_alone = fork.stands_alone;
    struct trace *trace = builder_finish(fork.builder, &ignored);
    if (trace)
        ARRAY_LAST(trace->recordings).is_incomplete = !fork.is_done;
    return trace;
}

struct trace *growing_counters_read(growing_counters *files, const char *path, bool *stands_alone)
{
    struct stat status;
    bool is_regular = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    int descriptor = is_regular ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return NULL;

    struct error ignored;
    struct growing_file *file = file_named(files, path);
    if (status.st_ino != file->inode || status.st_size < file->tail.end ||
        !tail_check_content(&file->tail, descriptor, &ignored))
        forget_lines(file);
    file->inode = status.st_ino;

    size_t wanted = (size_t)(status.st_size - file->tail.end);
    char *fresh = memory_resize(NULL, wanted + 1, 1);
    ssize_t count = pread(descriptor, fresh, wanted, file->tail.end);
    close(descriptor);
    struct trace *trace =
        count < 0 ? NULL : read_on(file, (struct span){ fresh, (size_t)count }, stands_alone);
    free(fresh);
    if (!trace)
        forget_lines(file);
    return trace;
}

void growing_counters_free(growing_counters *files)
{
    ARRAY_EACH (file, *files) {
        forget_lines(file);
        free(file->path);
    }
    ARRAY_FREE(*files);
}
