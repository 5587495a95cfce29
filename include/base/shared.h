/* Values that several users on one thread hold, and stamps that tell values apart. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* From one counter that never repeats, as an address may. 0 is no stamp. */
typedef uint64_t stamp;

stamp stamp_next(void);

#define NEW_SHARED(type, clear) ((type *)shared_new(sizeof(type), clear))

/* Zeroed, with one user. After the last, `clear` frees what the value points to. */
void *shared_new(size_t size, void (*clear)(void *value)) __attribute__((returns_nonnull));

/* Adds a user, and returns the value. Both accept NULL. */
void *shared_hold(void *value);
void shared_release(void *value);

stamp shared_stamp(const void *value);
