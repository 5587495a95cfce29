#include "process.h"

#include "base/span.h"
#include "base/text.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_NEW_PROCESSES = 1000, /* past that, listing them all is cheaper */
    PATH_SIZE = 64,
    STATUS_SIZE = 1024,
    PARENT_FIELD = 4, /* counted as proc(5) does */
    FAULTS_FIELD = 10,
    CHILD_FAULTS_FIELD = 11,
    USER_TICKS_FIELD = 14,
    STACK_FIELD = 28,
    EXIT_SIGNAL_FIELD = 38,
    DATA_END_FIELD = 46, /* 0 until an exec has put the stack in its final place */
};

static bool read_line(const char *path, char line[static STATUS_SIZE])
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    ssize_t length = read(descriptor, line, STATUS_SIZE - 1);
    close(descriptor);
    line[MAX(length, 0)] = '\0';
    return length > 0;
}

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
    char status[STATUS_SIZE];
    if (!read_line(path, status))
        return false;

    *process = (struct process){ .pid = pid,
                                 .parent = (pid_t)status_field(status, PARENT_FIELD),
                                 .program = { file.st_dev, file.st_ino },
                                 .stack = status_field(status, DATA_END_FIELD)
                                              ? status_field(status, STACK_FIELD)
                                              : 0,
                                 .is_thread = status_field(status, EXIT_SIGNAL_FIELD) == ULLONG_MAX,
                                 .user_ticks = status_field(status, USER_TICKS_FIELD),
                                 .faults = status_field(status, FAULTS_FIELD),
                                 .faults_of_children = status_field(status, CHILD_FAULTS_FIELD) };
    return true;
}

char *process_read_file(pid_t pid, const char *name)
{
    char *path = string_format("/proc/%ld/%s", (long)pid, name);
    FILE *file = fopen(path, "re");
    free(path);

    char *text = NULL;
    size_t capacity = 0;
    if (!file || getdelim(&text, &capacity, '\0', file) < 0)
        string_replace(&text, span_copy(span_of("")));
    if (file)
        fclose(file);
    return text;
}

char *process_program_path(pid_t pid)
{
    char link[PATH_SIZE];
    snprintf(link, sizeof link, "/proc/%ld/exe", (long)pid);
    return realpath(link, NULL);
}

pid_t process_newest(void)
{
    char load[STATUS_SIZE];
    const char *last = read_line("/proc/loadavg", load) ? strrchr(load, ' ') : NULL;
    return last ? (pid_t)strtol(last, NULL, 10) : 0;
}

bool process_runs_same_program(const struct process *left, const struct process *right)
{
    return left->program.device == right->program.device &&
           left->program.inode == right->program.inode;
}

bool process_is_copy(const struct process *process, const struct process *original)
{
    return process_runs_same_program(process, original) && process->stack == original->stack;
}

bool process_runs_shell(pid_t pid)
{
    static const char *const shells[] = { "bash", "dash", "zsh", "fish", NULL };
    char *file = process_program_path(pid);
    bool is_shell = file && span_is_listed(span_of(text_base_name(file)), shells);
    free(file);
    return is_shell;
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

pid_list process_list_since(pid_t *newest)
{
    pid_t earlier = *newest;
    *newest = process_newest();
    if (*newest < earlier || *newest - earlier > MOST_NEW_PROCESSES)
        return process_list_all();

    pid_list fresh = { 0 };
    for (pid_t pid = earlier + 1; pid <= *newest; pid++)
        ARRAY_PUSH(fresh, pid);
    return fresh;
}

bool pid_list_has(const pid_list *list, pid_t pid)
{
    ARRAY_EACH (listed, *list)
        if (*listed == pid)
            return true;
    return false;
}
