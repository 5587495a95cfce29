#include "base/thread.h"

#include "base/memory.h"

#include <assert.h>
#include <signal.h>

pthread_t thread_start(void *(*run)(void *), void *argument)
{
    static const int faults[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT };
    sigset_t blocked;
    sigset_t previous;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigdelset(&blocked, faults[i]);

    pthread_t thread;
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    if (pthread_create(&thread, NULL, run, argument) != 0)
        memory_require(NULL);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return thread;
}

void channel_init(struct channel *channel)
{
    *channel = (struct channel){ 0 };
    pthread_mutex_init(&channel->lock, NULL);
    pthread_cond_init(&channel->changed, NULL);
}

void channel_destroy(struct channel *channel)
{
    pthread_mutex_destroy(&channel->lock);
    pthread_cond_destroy(&channel->changed);
}

void channel_send(struct channel *channel, void *item)
{
    pthread_mutex_lock(&channel->lock);
    assert(channel->sent - channel->received < CHANNEL_CAPACITY);
    channel->items[channel->sent++ % CHANNEL_CAPACITY] = item;
    pthread_cond_signal(&channel->changed);
    pthread_mutex_unlock(&channel->lock);
}

void *channel_receive(struct channel *channel)
{
    pthread_mutex_lock(&channel->lock);
    while (channel->received == channel->sent && !channel->closed)
        pthread_cond_wait(&channel->changed, &channel->lock);

    void *item = NULL;
    if (channel->received != channel->sent)
        item = channel->items[channel->received++ % CHANNEL_CAPACITY];
    pthread_mutex_unlock(&channel->lock);
    return item;
}

void channel_close(struct channel *channel)
{
    pthread_mutex_lock(&channel->lock);
    channel->closed = true;
    pthread_cond_broadcast(&channel->changed);
    pthread_mutex_unlock(&channel->lock);
}
