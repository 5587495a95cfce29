/* Helper threads, and the queue by which they hand each other buffers. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* Starts a thread that takes no asynchronous signal: those belong to the main thread. */
pthread_t thread_start(void *(*run)(void *), void *argument);

enum {
    CHANNEL_CAPACITY = 16
};

/* First in, first out. Sending never waits, so at most CHANNEL_CAPACITY items may circulate. */
struct channel {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    void *items[CHANNEL_CAPACITY];
    size_t sent;
    size_t received;
    bool closed;
};

void channel_init(struct channel *channel);
void channel_destroy(struct channel *channel);
void channel_send(struct channel *channel, void *item);

/* Waits for an item. NULL once the channel is closed and empty. */
void *channel_receive(struct channel *channel);
void channel_close(struct channel *channel);
