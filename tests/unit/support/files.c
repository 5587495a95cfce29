#include "files.h"

#include "base/memory.h"
#include "test.h"

#include <dirent.h>
#include <ftw.h>
#include <unistd.h>

int scratch_enter(void **state)
{
    const char *parent = getenv("TMPDIR");
    char *directory = string_format("%s/stackdive-test-XXXXXX", parent ? parent : P_tmpdir);
    *state = directory;
    return mkdtemp(directory) ? chdir(directory) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    return remove(path);
}

int scratch_leave(void **state)
{
    int result = chdir("/") == 0 ? nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS) : -1;
    free(*state);
    return result;
}

size_t scratch_file_count(void)
{
    DIR *directory = memory_require(opendir("."));
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(directory));)
        count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    closedir(directory);
    return count;
}

void file_write(const char *path, struct span content)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_equal(fwrite(content.start, 1, content.length, file), content.length);
    assert_equal(fclose(file), 0);
}

char *file_read(const char *path)
{
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    struct text_stream content;
    FILE *out = text_stream_open(&content);
    for (int byte; (byte = getc(file)) != EOF;)
        putc(byte, out);
    fclose(file);
    return text_stream_close(&content);
}
