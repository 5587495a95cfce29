/* What a file holds, as far as that matters to someone about to write over it. */
#pragma once

enum file_kind {
    FILE_OTHER,     /* any other text, an empty file, or none */
    FILE_EXPORT,    /* stackdive wrote it, and says so in it */
    FILE_UNSIGNED,  /* text that a profiler, or else stackdive, may have written */
    FILE_RECORDING, /* or a part of one */
    FILE_COMPANION, /* it is read along with a recording */
    FILE_BINARY,    /* such as a program, or a recording that is damaged or that we cannot read */
};

typedef enum file_kind file_identifier(const char *path);
