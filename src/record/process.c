#include "process.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PATH_SIZE = 64,
    STATUS_SIZE = 1024,
    PARENT_FIELD = 4, /* counted as proc(5) does */
};

/* The name, which is the second field, may hold spaces and brackets. */
static unsigned long long status_field(const char *status, int number)
{
    const char *field = strrchr(status, ')');
    for (int passed = 2; field && passed < number; passed++)
        field = strchr(field + 1, ' ');
    return field ? strtoull(field, NULL, 10) : 0;
}

bool process_read(pid_t pid, struct process *process)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "/proc/%ld/exe", (long)pid);
    struct stat file;
    if (stat(path, &file) != 0)
        return false;

    snprintf(path, sizeof path, "/proc/%ld/stat", (long)pid);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    char status[STATUS_SIZE] = "";
    ssize_t length = read(descriptor, status, sizeof status - 1);
    close(descriptor);

    *process = (struct process){ .pid = pid,
                                 .parent = (pid_t)status_field(status, PARENT_FIELD),
                                 .program = { file.st_dev, file.st_ino } };
    return length > 0;
}

bool process_runs_same_program(const struct process *left, const struct process *right)
{
    return left->program.device == right->program.device &&
           left->program.inode == right->program.inode;
}

pid_list process_list_all(void)
{
    pid_list all = { 0 };
    DIR *folder = opendir("/proc");
    if (!folder)
        return all;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 0)
            ARRAY_PUSH(all, pid);
    }
    closedir(folder);
    return all;
}

bool pid_list_has(const pid_list *list, pid_t pid)
{
    ARRAY_EACH (listed, *list)
        if (*listed == pid)
            return true;
    return false;
}
