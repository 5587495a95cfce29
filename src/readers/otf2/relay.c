#include "relay.h"

#include "base/choices.h"
#include "io/launch.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#define CHILD_VARIABLE "STACKDIVE_OTF2_CHILD"

/* The child's input: the job, and then what it points to. */
static int write_job(const struct relay_job *job, struct error *error)
{
    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    fwrite(job, sizeof *job, 1, out);
    if (job->location_count > 0)
        fwrite(job->locations, sizeof *job->locations, job->location_count, out);
    fprintf(out, "%s%c%s%c", job->anchor, '\0', job->stem, '\0');
    size_t length = (size_t)ftell(out);
    char *bytes = text_stream_close(&stream);
    int file = memory_file((struct span){ bytes, length }, error);
    free(bytes);
    return file;
}

#ifdef HAVE_OTF2
/* It runs before main, so that whatever program links the readers can be its own child. */
__attribute__((constructor)) static void serve_as_child(void)
{
    if (!getenv(CHILD_VARIABLE))
        return;
    prctl(PR_SET_DUMPABLE, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);

    size_t length = (size_t)lseek(STDIN_FILENO, 0, SEEK_END);
    struct relay_job *job =
        mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE, STDIN_FILENO, 0);
    if (job == MAP_FAILED)
        _exit(1);
    job->locations = (const uint64_t *)(job + 1);
    job->anchor = (const char *)(job->locations + job->location_count);
    job->stem = job->anchor + strlen(job->anchor) + 1;

    /* What the library prints must not get among the records. */
    FILE *out = memory_require(fdopen(dup(STDOUT_FILENO), "w"));
    dup2(STDERR_FILENO, STDOUT_FILENO);
    (job->location_count > 0 ? decode_events : decode_definitions)(job, out);
    fflush(out);
    _exit(0);
}
#endif

bool relay_start(struct relay *relay, const struct relay_job *job, struct progress *progress,
                 struct error *error)
{
    struct tool_streams streams = { .input = write_job(job, error), .messages = -1 };
    string_list arguments = string_list_of((const char *[]){ "/proc/self/exe" }, 1);
    bool is_started = streams.input >= 0 && spawn_piped_tool(&arguments, CHILD_VARIABLE "=1",
                                                             &streams, &relay->process, error);
    string_list_free(&arguments);
    close(streams.input);
    if (!is_started)
        return error_prefix(error, "cannot start a process to decode it");
    input_open_descriptor(&relay->input, streams.output, progress);
    return true;
}

bool relay_next(struct relay *relay, struct record *record)
{
    struct record_header header;
    struct span bytes = input_peek(&relay->input, sizeof header);
    if (bytes.length < sizeof header)
        return false;
    memcpy(&header, bytes.start, sizeof header);
    if (header.field_count > RECORD_FIELD_LIMIT || header.text_length > INPUT_LINE_LIMIT)
        return false;

    size_t field_bytes = header.field_count * sizeof *record->fields;
    size_t length = sizeof header + field_bytes + header.text_length;
    bytes = input_peek(&relay->input, length);
    if (bytes.length < length)
        return false;

    record->kind = (enum record_kind)header.kind;
    record->field_count = header.field_count;
    memcpy(record->fields, bytes.start + sizeof header, field_bytes);
    record->text = (struct span){ bytes.start + sizeof header + field_bytes, header.text_length };
    relay->input.cursor += length;
    return true;
}

void relay_stop(struct relay *relay)
{
    kill_tool(relay->process);
    input_close(&relay->input);
}
