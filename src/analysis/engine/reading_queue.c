/* Reads files on several threads, and hands them on in their order. */
#include "base/thread.h"
#include "gathering.h"

#include <unistd.h>

/* Each reader starts helpers of its own, and holds a file's buffers. */
enum {
    MOST_READERS = 16,
    MOST_GRAPH_READERS = 2, /* so that a series never has all its object graphs in memory */
};

/* Files are taken in order, so every file before a failed one has been tried. */
struct reading_queue {
    struct gathering gathering;
    trace_loader *load;
    struct progress *progress;

    pthread_mutex_t lock;
    pthread_cond_t has_moved;
    bool *is_read;   /* by reading */
    size_t next;     /* to be read */
    size_t gathered; /* how many have been handed on */
    size_t lead;     /* how far `next` may run ahead of that */
    bool has_failed;
};

/* The lock is held. */
static void hand_on(struct reading_queue *queue)
{
    struct gathering *gathering = &queue->gathering;
    for (; queue->gathered < gathering->count && queue->is_read[queue->gathered];
         queue->gathered++) {
        const struct trace *trace = gathering->readings[queue->gathered].trace;
        bool has_graph = trace && trace_subject(trace)->objects;
        gathering_take(gathering, queue->gathered);
        queue->lead = has_graph           ? MOST_GRAPH_READERS
                      : gathering->series ? 2 * (size_t)MOST_READERS
                                          : gathering->count;
    }
    pthread_cond_broadcast(&queue->has_moved);
}

static void *read_from_queue(void *argument)
{
    struct reading_queue *queue = argument;
    pthread_mutex_lock(&queue->lock);
    while (!queue->has_failed && queue->next < queue->gathering.count) {
        if (queue->next >= queue->gathered + queue->lead) {
            pthread_cond_wait(&queue->has_moved, &queue->lock);
            continue;
        }
        size_t index = queue->next++;
        struct reading *reading = &queue->gathering.readings[index];
        pthread_mutex_unlock(&queue->lock);
        reading->trace = queue->load(reading->path, queue->progress, &reading->error);

        pthread_mutex_lock(&queue->lock);
        queue->is_read[index] = true;
        queue->has_failed |= !reading->trace;
        hand_on(queue);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

size_t readings_load(struct reading *readings, size_t count, enum series_choice choice,
                     trace_loader *load, struct progress *progress)
{
    struct reading_queue queue = {
        .gathering = gathering_start(readings, count, choice),
        .load = load,
        .progress = progress,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .has_moved = PTHREAD_COND_INITIALIZER,
        .is_read = NEW_ARRAY(bool, count),
        .lead = MOST_GRAPH_READERS, /* until the first file shows what they are */
    };
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    size_t readers = MIN(count, (size_t)CLAMP(cores, 2, MOST_READERS));
    pthread_t threads[MOST_READERS];
    for (size_t i = 1; i < readers; i++)
        threads[i] = thread_start(read_from_queue, &queue);
    read_from_queue(&queue);
    for (size_t i = 1; i < readers; i++)
        pthread_join(threads[i], NULL);

    free(queue.is_read);
    return gathering_finish(&queue.gathering);
}
