#include "library.h"

#include <fcntl.h>
#include <malloc.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static void hold(struct sender *sender, const void *bytes, size_t length)
{
    ARRAY_RESERVE(sender->held, sender->held.count + length);
    if (length > 0)
        memcpy(sender->held.items + sender->held.count, bytes, length);
    sender->held.count += length;
}

void sender_add(struct sender *sender, enum record_kind kind, const uint64_t *fields,
                size_t field_count, const char *text)
{
    struct record_header header = { (uint16_t)kind, (uint16_t)field_count, (uint32_t)strlen(text) };
    hold(sender, &header, sizeof header);
    hold(sender, fields, field_count * sizeof *fields);
    hold(sender, text, header.text_length);
}

void sender_release(struct sender *sender)
{
    if (sender->held.count > 0)
        fwrite(sender->held.items, 1, sender->held.count, sender->out);
    sender->held.count = 0;
}

void sender_conclude(struct sender *sender, const char *fault)
{
    if (fault)
        sender->held.count = 0;
    sender_add(sender, fault ? RECORD_FAULT : RECORD_DONE, NULL, 0, fault ? fault : "");
    sender_release(sender);
    fflush(sender->out);
}

void library_allow_time(void)
{
    enum {
        SECONDS = 2
    };
    setitimer(ITIMER_PROF, &(struct itimerval){ .it_value.tv_sec = SECONDS }, NULL);
}

OTF2_Reader *library_open(const struct relay_job *job, struct sender *sender)
{
    library_allow_time();
    OTF2_Reader *reader = OTF2_Reader_Open(job->anchor);
    if (reader && OTF2_Reader_SetSerialCollectiveCallbacks(reader) == OTF2_SUCCESS)
        return reader;
    sender_conclude(sender, "not read: the anchor file is damaged, or needs a newer libotf2 or "
                            "one with SIONlib");
    return NULL;
}

/*
 * The library reads past the end of a cut-off file into what its buffer held before, which is
 * often the previous location's events. In a buffer of zeros it stops.
 */
static void zero_new_memory(bool is_wanted)
{
#ifdef M_PERTURB
    mallopt(M_PERTURB, is_wanted ? UINT8_MAX : 0);
#else
    (void)is_wanted;
#endif
}

struct archive_file library_prepare_file(char *path)
{
    static const char END_MARK[] = { 2, 1 };
    struct archive_file file = { .exists = access(path, F_OK) == 0, .size = UINT64_MAX };
    int descriptor = open(path, O_RDONLY | O_NONBLOCK);
    free(path);
    if (descriptor >= 0) {
        char end[sizeof END_MARK];
        off_t size = lseek(descriptor, 0, SEEK_END);
        file.size = (uint64_t)size;
        file.is_cut_off = pread(descriptor, end, sizeof end, size - (off_t)sizeof end) < 0 ||
                          memcmp(end, END_MARK, sizeof end) != 0;
        close(descriptor);
    }
    zero_new_memory(file.is_cut_off);
    library_allow_time();
    return file;
}

const char *library_fault(struct archive_file file)
{
    if (file.size == UINT64_MAX)
        return file.exists ? "unreadable" : "missing";
    return file.is_cut_off ? "cut off" : "damaged";
}
