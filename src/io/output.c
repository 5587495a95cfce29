#include "io/output.h"

#include "base/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    LINK_LIMIT = 40 /* the kernel's */
};

static int number_of(const char *name)
{
    char *end;
    long number = strtol(name, &end, 10);
    return end != name && *end == '\0' && number >= 0 && number <= INT_MAX ? (int)number : -1;
}

/*
 * The descriptor behind a name such as /dev/stderr or /proc/self/fd/3, also by way of links; -1 for
 * any other path. realpath would go one link too far, to the file itself.
 */
static int descriptor_named(const char *path)
{
    int descriptor = -1;
    char *step = string_format("%s%s", *path == '/' ? "" : "./", path);
    for (int links = 0; step && links < LINK_LIMIT; links++) {
        const char *name = strrchr(step, '/') + 1;
        char *folder = string_copy_span(step, (size_t)(name - step));
        char next[PATH_MAX] = "";
        if (paths_are_same_file(folder, "/proc/self/fd") ||
            paths_are_same_file(folder, "/proc/thread-self/fd"))
            descriptor = number_of(name);

        bool goes_on = descriptor < 0 && readlink(step, next, sizeof next - 1) > 0;
        string_replace(&step,
                       goes_on ? string_format("%s%s", *next == '/' ? "" : folder, next) : NULL);
        free(folder);
    }
    free(step);
    return descriptor;
}

/* A duplicate, which appends where the original does. -1 with errno unless it is ours to write. */
static int descriptor_share(int descriptor)
{
    /* Our own are all closed on exec, and an inherited one cannot be. */
    bool is_inherited = fcntl(descriptor, F_GETFD) == 0;
    if (is_inherited && (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY)
        return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    errno = EBADF;
    return -1;
}

static void release(struct output *output)
{
    free(output->path);
    free(output->target);
    free(output->temporary);
    free(output->former);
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
static int create_temporary(struct output *output, mode_t mode)
{
    const char *slash = strrchr(output->target, '/');
    int directory_length = slash ? (int)(slash + 1 - output->target) : 0;
    char *name = string_format("%.*s.stackdive-%ld-%lld", directory_length, output->target,
                               (long)getpid(), (long long)clock_nanoseconds());

    int descriptor = open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor >= 0)
        output->temporary = name;
    else
        free(name);
    return descriptor;
}

bool file_take_after(int descriptor, const struct stat *model)
{
    /* A group that we cannot hand on must not leave its rights to ours. */
    bool has_group = fchown(descriptor, (uid_t)-1, model->st_gid) == 0;
    bool has_owner = fchown(descriptor, model->st_uid, (gid_t)-1) == 0;
    mode_t mode = model->st_mode & (has_group ? ACCESSPERMS : S_IRWXU | S_IRWXO);
    return fchmod(descriptor, mode) == 0 && has_group && has_owner;
}

static bool has_access_list(const char *path)
{
    return getxattr(path, "system.posix_acl_access", NULL, 0) > 0;
}

static int open_target(struct output *output)
{
    int named = descriptor_named(output->path);
    if (named >= 0)
        return descriptor_share(named);

    struct stat status;
    if (stat(output->path, &status) != 0) {
        output->target = string_copy(output->path);
        return create_temporary(output, DEFFILEMODE);
    }
    if (!S_ISREG(status.st_mode))
        return open(output->path, O_WRONLY | O_CLOEXEC);

    output->target = realpath(output->path, NULL);
    if (!output->target || access(output->target, W_OK) != 0)
        return -1;

    int descriptor = create_temporary(output, S_IRUSR | S_IWUSR);
    output->is_copied_in =
        descriptor >= 0 && (status.st_nlink > 1 || has_access_list(output->target) ||
                            !file_take_after(descriptor, &status));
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

/* These return 0 or the cause, too. The room is taken first, so a full disk spoils nothing. */
static int copy_content(int from, int to)
{
    struct stat status;
    if (fstat(from, &status) != 0)
        return errno;

    off_t length = status.st_size;
    if (length > 0 && fallocate(to, FALLOC_FL_KEEP_SIZE, 0, length) != 0 && errno != EOPNOTSUPP)
        return errno;
    for (off_t done = 0; done < length;) {
        errno = EIO; /* what an early end means */
        if (sendfile(to, from, &done, (size_t)(length - done)) <= 0)
            return errno;
    }
    return ftruncate(to, length) == 0 && fsync(to) == 0 ? 0 : errno;
}

/* A copy, since the file itself may have to stay for its links. */
static int keep_former(const struct output *output)
{
    struct stat status;
    int from = open(output->target, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return errno == ENOENT ? 0 : errno;

    struct output copy = { .target = string_copy(output->former) };
    int to = fstat(from, &status) == 0 ? create_temporary(&copy, S_IRUSR | S_IWUSR) : -1;
    int cause = to < 0 ? errno : copy_content(from, to);
    if (to >= 0) {
        futimens(to, (const struct timespec[]){ status.st_atim, status.st_mtim });
        file_take_after(to, &status);
        close(to);
        if (cause == 0 && rename(copy.temporary, copy.target) != 0)
            cause = errno;
        if (cause != 0)
            unlink(copy.temporary);
    }
    close(from);
    release(&copy);
    return cause;
}

static int copy_in(const struct output *output)
{
    int to = open(output->target, O_WRONLY | O_CLOEXEC);
    if (to < 0)
        return errno;

    int cause = copy_content(fileno(output->stream), to);
    close(to);
    unlink(output->temporary);
    return cause;
}

/* Signals wait, since they would leave a copy half made. */
static int put_in_place(struct output *output)
{
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);

    int cause = output->former ? keep_former(output) : 0;
    if (cause != 0)
        string_replace(&output->path, string_copy(output->former));
    else if (output->is_copied_in)
        cause = copy_in(output);
    else if (rename(output->temporary, output->target) != 0)
        cause = errno;

    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return cause;
}

bool output_commit(struct output *output, struct error *error)
{
    int cause = flush(output);
    if (cause == 0 && output->temporary)
        cause = put_in_place(output);
    if (output->path && fclose(output->stream) != 0 && cause == 0)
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

bool path_is_regular_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool paths_are_same_file(const char *left, const char *right)
{
    struct stat left_status;
    struct stat right_status;
    return stat(left, &left_status) == 0 && stat(right, &right_status) == 0 &&
           left_status.st_dev == right_status.st_dev && left_status.st_ino == right_status.st_ino;
}
