#include "module_notes.h"

#include "../processes/loaded_build.h"
#include "model/recording_mark.h"

#include <assert.h>
#include <string.h>

enum {
    PATIENCE_SECONDS = 10
};

void module_notes_init(struct module_notes *notes)
{
    *notes = (struct module_notes){ 0 };
    clock_gettime(CLOCK_REALTIME, &notes->start);
    pthread_mutex_init(&notes->lock, NULL);
    pthread_cond_init(&notes->changed, NULL);
    string_table_init(&notes->lines);
    string_table_init(&notes->paths);
}

/* From the fields LENGTH PATH BIAS {ADDRESS SIZE}... It has no segments if they make no sense. */
static struct loaded_module module_of(const char *fields)
{
    struct loaded_module module = { 0 };
    char *cursor;
    size_t length = strtoul(fields, &cursor, 16);
    if (length >= strlen(cursor))
        return module;
    module.path = span_copy((struct span){ cursor + 1, length });
    module.bias = strtoull(cursor + 1 + length, &cursor, 16);
    for (const char *previous = NULL; *cursor && cursor != previous;) {
        previous = cursor;
        struct segment segment = { .address = strtoull(cursor, &cursor, 16) };
        segment.size = strtoull(cursor, &cursor, 16);
        ARRAY_PUSH(module.segments, segment);
    }
    return module;
}

static void module_free(struct loaded_module *module)
{
    ARRAY_FREE(module->segments);
    free(module->path);
}

/* BUILD-ID and then the fields, or NULL. */
static char *answer_of(struct module_notes *notes, const char *fields)
{
    struct loaded_module module = module_of(fields);
    char *text = NULL;
    if (module.segments.count > 0) {
        char *id = loaded_build_id(notes->process, &module, notes->start);
        text = string_format("%s %s", id ? id : "-", fields);
        free(id);
        pthread_mutex_lock(&notes->lock);
        string_table_intern(&notes->paths, span_of(module.path));
        pthread_mutex_unlock(&notes->lock);
    }
    module_free(&module);
    return text;
}

/* The path is checked only now that the interpreter, which may lag, has come to it too. */
static char *lines_of(const struct module_notes *notes, const char *answer)
{
    const char *gap = strchr(answer, ' ');
    char *id = *answer == '-' ? NULL : span_copy(span_between(answer, gap));
    struct loaded_module module = module_of(gap + 1);
    char *lines = string_format(RECORDING_MODULE "%s\n", answer);
    assert(module.path); /* or there would be no answer */
    if (path_may_have_another_build(notes->process, &module, id, notes->start))
        string_replace(&lines, string_format("%s" RECORDING_MISNAMED "%zx %s\n", lines,
                                             strlen(module.path), module.path));
    module_free(&module);
    free(id);
    return lines;
}

static void *answer_all(void *argument)
{
    struct module_notes *notes = argument;
    pthread_mutex_lock(&notes->lock);
    while (!notes->is_over) {
        if (notes->answered == notes->texts.count) {
            pthread_cond_wait(&notes->changed, &notes->lock);
            continue;
        }
        const char *fields = notes->texts.items[notes->answered];
        pthread_mutex_unlock(&notes->lock);
        char *note = answer_of(notes, fields);
        pthread_mutex_lock(&notes->lock);
        string_replace(&notes->texts.items[notes->answered++], note);
        pthread_cond_broadcast(&notes->changed);
    }
    pthread_mutex_unlock(&notes->lock);
    return NULL;
}

void module_notes_start(struct module_notes *notes, pid_t process)
{
    notes->process = process;
    notes->thread = thread_start(answer_all, notes);
}

void module_notes_free(struct module_notes *notes)
{
    pthread_mutex_lock(&notes->lock);
    notes->is_over = true;
    pthread_cond_broadcast(&notes->changed);
    pthread_mutex_unlock(&notes->lock);
    if (notes->process != 0)
        pthread_join(notes->thread, NULL);

    pthread_cond_destroy(&notes->changed);
    pthread_mutex_destroy(&notes->lock);
    string_list_free(&notes->texts);
    string_table_free(&notes->lines);
    string_table_free(&notes->paths);
    ARRAY_FREE(notes->last_list);
    free(notes->executable);
}

/* heaptrack lists every module again whenever one comes or goes. */
static bool is_new(struct module_notes *notes, struct span fields)
{
    string_id line = string_table_intern(&notes->lines, fields);
    ARRAY_EXTEND(notes->last_list, (size_t)line + 1, 0);
    uint64_t last = notes->last_list.items[line];
    notes->last_list.items[line] = notes->list_count;
    return last == 0 || last + 1 < notes->list_count;
}

static bool ask_about(struct module_notes *notes, struct span line)
{
    if (span_equals(line, "m 1 -")) {
        notes->list_count++;
        return false;
    }
    if (notes->list_count == 0) {
        if (!notes->executable && span_take_prefix(&line, "x "))
            notes->executable = span_copy(line);
        return false;
    }
    if (!span_take_prefix(&line, "m ") || !is_new(notes, line))
        return false;

    const char *path = notes->executable && span_starts_with(line, "1 x ") ? notes->executable : "";
    line = span_skip(line, *path ? strlen("1 x") : 0);
    pthread_mutex_lock(&notes->lock);
    string_list_format(&notes->texts, "%s%.*s", path, (int)line.length, line.start);
    pthread_cond_broadcast(&notes->changed);
    pthread_mutex_unlock(&notes->lock);
    return true;
}

const char *module_notes_ask(struct module_notes *notes, struct span lines)
{
    for (struct span line;;) {
        /* After the header only a module's line has this letter, and it is the first there. */
        const char *next =
            notes->list_count > 0 ? memchr(lines.start, 'm', lines.length) : lines.start;
        if (!next)
            return NULL;
        lines = span_between(next, span_end(lines));
        if (!span_next_line(&lines, &line))
            return NULL;
        if (ask_about(notes, line))
            return (const char *)rawmemchr(next, '\n') + 1;
    }
}

string_list module_notes_paths(struct module_notes *notes, size_t known)
{
    string_list paths = { 0 };
    pthread_mutex_lock(&notes->lock);
    for (size_t id = NO_STRING + 1 + known; id < notes->paths.starts.count; id++)
        string_list_add(&paths, string_table_text(&notes->paths, (string_id)id));
    pthread_mutex_unlock(&notes->lock);
    return paths;
}

char *module_notes_take(struct module_notes *notes)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += PATIENCE_SECONDS;

    char *note = NULL;
    pthread_mutex_lock(&notes->lock);
    if (notes->taken < notes->texts.count) {
        /* While an earlier answer is overdue, none is waited for. */
        size_t index = notes->taken++;
        for (int failure = 0; notes->answered == index && failure == 0;)
            failure =
                pthread_cond_clockwait(&notes->changed, &notes->lock, CLOCK_MONOTONIC, &deadline);
        if (index < notes->answered) {
            note = notes->texts.items[index];
            notes->texts.items[index] = NULL;
        }
    }
    pthread_mutex_unlock(&notes->lock);
    if (note)
        string_replace(&note, lines_of(notes, note));
    return note;
}
