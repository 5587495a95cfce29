#include "bundle.h"

#include "io/input.h"

#include <ctype.h>
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char MARK[] = "\n--- ";

static struct span leading_name(struct span text)
{
    size_t length = 0;
    for (; length < MIN(text.length, BUNDLE_NAME_CAPACITY - 1); length++) {
        char byte = text.start[length];
        if (!isalnum((unsigned char)byte) && (length == 0 || (byte != '.' && byte != '-')))
            break;
    }
    return (struct span){ text.start, length };
}

struct bundle bundle_split(struct span input)
{
    struct bundle bundle = { .files = { { MAIN_FILE, input } }, .count = 1 };
    while (bundle.count < BUNDLE_CAPACITY) {
        struct span *last = &bundle.files[bundle.count - 1].content;
        const char *mark = memmem(last->start, last->length, MARK, strlen(MARK));
        if (!mark)
            break;
        struct span rest = span_between(mark + strlen(MARK), last->start + last->length);
        struct span name = leading_name(rest);
        if (name.length == 0)
            break;

        *last = span_between(last->start, mark);
        struct bundled_file *file = &bundle.files[bundle.count++];
        memcpy(file->name, name.start, name.length);
        file->content = span_skip(rest, name.length + 1);
    }
    return bundle;
}

void bundle_write(const struct bundle *bundle)
{
    for (const struct bundled_file *file = bundle->files; file < bundle->files + bundle->count;
         file++) {
        int descriptor = creat(file->name, S_IRUSR | S_IWUSR);
        if (descriptor < 0 || write(descriptor, file->content.start, file->content.length) !=
                                  (ssize_t)file->content.length)
            err(1, "%s", file->name);
        close(descriptor);
    }
}

void bundle_remove(const struct bundle *bundle)
{
    for (size_t i = 0; i < bundle->count; i++)
        unlink(bundle->files[i].name);
}

char *read_whole_file(const char *path, size_t *length)
{
    struct stat status;
    int descriptor = open(path, O_RDONLY);
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        err(1, "%s", path);

    *length = (size_t)status.st_size;
    char *bytes = NEW_ARRAY(char, *length + INPUT_PADDING);
    if (read(descriptor, bytes, *length) != (ssize_t)*length)
        err(1, "%s", path);
    close(descriptor);
    return bytes;
}
