/* Files for tests. */
#pragma once

#include "base/text.h"

/* A cmocka setup and teardown: between them the working directory is a new, empty one. */
int scratch_enter(void **state);
int scratch_leave(void **state);

/* How many files the working directory holds, hidden ones included. */
size_t scratch_file_count(void);

void file_write(const char *path, struct span content);

/* The caller frees the text. */
char *file_read(const char *path);
