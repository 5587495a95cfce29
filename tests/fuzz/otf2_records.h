/*
 * The bytes of OTF2 are its library's business, in a child process. What is ours starts with the
 * records that the child sends, so these are fuzzed in its place, written one a line.
 */
#pragma once

#include "base/text.h"

/* Whatever archive is loaded next has these records. */
void otf2_records_play(struct span lines);
