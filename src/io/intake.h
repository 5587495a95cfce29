/* The raw bytes of a descriptor, and the waiting for a slow pipe or a growing file. */
#pragma once

#include "io/input.h"
#include "io/tail.h"

enum {
    INTAKE_CAPACITY = 128 * 1024,
    INTAKE_WAIT_MILLISECONDS = 25,
};

struct intake {
    int descriptor;
    struct progress *progress;
    const atomic_bool *abandoned;

    unsigned char bytes[INTAKE_CAPACITY];
    size_t used; /* its user advances this, up to `length` */
    size_t length;
    uint64_t total;
    bool has_ended;

    bool has_failed;
    bool is_replaced;
    struct error problem;

    /* For a watched input. */
    const char *path;
    const atomic_bool *follows;
    atomic_bool may_grow;
    atomic_bool expects_end;
    struct tail tail;
    int64_t last_arrival;
};

/*
 * Appends to the bytes, notes their end or a failure, or waits for a moment in vain.
 * Only with `may_end` can a silence be taken for the end that is expected.
 */
void intake_read(struct intake *intake, bool may_end);
