/*
 * Keeps keys from a rival. In `ssh host tail -f trace | stackdive -`, ssh polls the terminal too,
 * and would take every other key. A terminal that is told to gather many bytes wakes no poll for
 * fewer, yet still hands them to a read that asks for no more. So we fetch them by the clock, and
 * pass them to curses through a pipe that stands in for the keyboard's descriptor.
 */
#pragma once

#include <stdbool.h>

enum {
    KEY_GUARD_MILLISECONDS = 15 /* between fetches */
};

/* A zeroed guard is off. */
struct key_guard {
    bool is_on;
    int terminal;
    int relay; /* the pipe's end to write to */
};

/* The terminal must be in raw mode. */
void key_guard_set(struct key_guard *guard, int keyboard, bool is_on);
void key_guard_fetch(const struct key_guard *guard);
