#include "profile.h"

void rows_free(struct rows *rows)
{
    struct column *const columns[] = {
        &rows->stack, &rows->time, &rows->weight, &rows->cpu, &rows->address, &rows->acting_thread,
    };
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        column_free(columns[i]);
    rows->count = 0;
}

static void code_free(struct code *code)
{
    struct column *const columns[] = {
        &code->stacks.frame,    &code->stacks.parent,      &code->stacks.parent_offset,
        &code->frames.function, &code->frames.location,    &code->frames.line,
        &code->frames.address,  &code->frames.library,     &code->functions.name,
        &code->functions.file,  &code->functions.resource, &code->functions.source,
        &code->functions.line,  &code->resources.name,     &code->resources.library,
        &code->source_files,
    };
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        column_free(columns[i]);
    ARRAY_FREE(code->strings);
}

void thread_free(struct thread *thread)
{
    rows_free(&thread->samples);
    rows_free(&thread->js_allocations);
    rows_free(&thread->native_allocations);
    code_free(&thread->code);
    ARRAY_FREE(thread->libraries);
}

static void process_free(struct process *process)
{
    ARRAY_EACH (thread, process->threads)
        thread_free(thread);
    ARRAY_EACH (counter, process->counters)
        rows_free(&counter->readings);
    ARRAY_FREE(process->threads);
    ARRAY_FREE(process->counters);
    ARRAY_FREE(process->libraries);
    code_free(&process->shared);
    free(process);
}

void profile_free(struct profile *profile)
{
    ARRAY_EACH (process, profile->processes)
        process_free(*process);
    ARRAY_FREE(profile->processes);
    string_table_free(&profile->texts);
}
