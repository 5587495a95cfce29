/* What memcheck's text and its XML have in common. */
#pragma once

#include "dialect.h"

/* `72 (48 direct, 24 indirect) bytes in 1 blocks are definitely lost in loss record 8 of 9` */
bool loss_record_parse(struct span heading, struct leak *leak, int64_t *number);

/* `definitely lost: 7,012 bytes in 6 blocks` */
bool loss_total_parse(struct span line, enum leak_kind *kind, struct amount *total);

/* Valgrind loads the modules of one command at the same addresses, but does not say which. */
void loss_record_add_frame(struct leak_log *log, frame_list *frames, struct frame frame,
                           uint64_t address, string_id command);
