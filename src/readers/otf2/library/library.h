/* This folder is all that calls libotf2. It runs in the relay's child, which frees by ending. */
#pragma once

#include "../relay.h"

#include <otf2/otf2.h>

/* How many records the library decodes between two calls of library_allow_time. */
enum {
    BATCH_LENGTH = 16 * 1024
};

/* Holds back the latest definition or event, as the last one of a damaged file may be partial. */
struct sender {
    FILE *out;
    ARRAY(char) held;
};

#define SEND(sender, kind, ...)                                                                    \
    sender_add(sender, kind, (const uint64_t[]){ __VA_ARGS__ },                                    \
               sizeof((const uint64_t[]){ __VA_ARGS__ }) / sizeof(uint64_t), "")

void sender_add(struct sender *sender, enum record_kind kind, const uint64_t *fields,
                size_t field_count, const char *text);
void sender_release(struct sender *sender);

/* Ends a file with RECORD_DONE, or with RECORD_FAULT if there is a fault. */
void sender_conclude(struct sender *sender, const char *fault);

/* NULL after sending the fault. */
OTF2_Reader *library_open(const struct relay_job *job, struct sender *sender);

/* The process ends unless this is called again within two seconds of computing. */
void library_allow_time(void);

struct archive_file {
    bool exists;
    bool is_cut_off;
    uint64_t size; /* also bounds its records; UINT64_MAX if there is no such file */
};

/* Call before the library opens the file. Takes over the path. */
struct archive_file library_prepare_file(char *path);

/* In words, for a file that the library failed on. */
const char *library_fault(struct archive_file file);
