/*
 * `record` writes one line near the top of both the trace and the counter file: this, and a word
 * that no other recording has. It is a comment in both formats.
 */
#pragma once

#define RECORDING_MARK "# stackdive recording "
