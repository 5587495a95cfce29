#include "io/output.h"

#include "base/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void release(struct output *output)
{
    free(output->path);
    free(output->target);
    free(output->temporary);
    *output = (struct output){ 0 };
}

static bool fail(struct output *output, int cause, struct error *error)
{
    error_format(error, "cannot write %s: %s", output->path ? output->path : "the output",
                 strerror(cause));
    if (output->temporary)
        unlink(output->temporary);
    release(output);
    return false;
}

/* Beside the target, since a rename cannot cross file systems. */
static int create_temporary(struct output *output)
{
    const char *slash = strrchr(output->target, '/');
    int directory_length = slash ? (int)(slash + 1 - output->target) : 0;
    char *name = string_format("%.*s.stackdive-%ld-%lld", directory_length, output->target,
                               (long)getpid(), (long long)clock_nanoseconds());

    int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0)
        output->temporary = name;
    else
        free(name);
    return descriptor;
}

static int open_target(struct output *output)
{
    struct stat status;
    if (stat(output->path, &status) != 0) {
        output->target = string_copy(output->path);
        return create_temporary(output);
    }
    if (!S_ISREG(status.st_mode))
        return open(output->path, O_WRONLY | O_CLOEXEC);

    output->target = realpath(output->path, NULL);
    if (!output->target || access(output->target, W_OK) != 0)
        return -1;

    int descriptor = create_temporary(output);
    if (descriptor >= 0)
        fchmod(descriptor, status.st_mode & 0777);
    return descriptor;
}

bool output_open(struct output *output, const char *path, struct error *error)
{
    *output = (struct output){ .stream = stdout };
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return true;

    /* The final rename would replace the link itself. */
    struct stat status;
    if (lstat(path, &status) == 0 && stat(path, &status) != 0)
        return error_set(error, "cannot write %s: it is a broken link; name the file itself", path);

    output->path = string_copy(path);
    int descriptor = open_target(output);
    if (descriptor < 0)
        return fail(output, errno, error);
    output->stream = memory_require(fdopen(descriptor, "w"));
    return true;
}

/* 0, or why not everything was written. */
static int flush(const struct output *output)
{
    int earlier_cause = errno != 0 ? errno : EIO;
    if (fflush(output->stream) != 0)
        return errno;
    if (ferror(output->stream))
        return earlier_cause;
    if (output->temporary && fsync(fileno(output->stream)) != 0)
        return errno;
    return 0;
}

bool output_commit(struct output *output, struct error *error)
{
    int cause = flush(output);
    if (output->path && fclose(output->stream) != 0 && cause == 0)
        cause = errno;
    if (cause == 0 && output->temporary && rename(output->temporary, output->target) != 0)
        cause = errno;

    if (cause != 0 && cause != EPIPE)
        return fail(output, cause, error);
    release(output);
    return true;
}

void output_discard(struct output *output)
{
    if (output->path)
        fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
    release(output);
}

bool paths_are_same_file(const char *left, const char *right)
{
    struct stat left_status;
    struct stat right_status;
    return stat(left, &left_status) == 0 && stat(right, &right_status) == 0 &&
           left_status.st_dev == right_status.st_dev && left_status.st_ino == right_status.st_ino;
}
