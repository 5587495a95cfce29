/*
 * A server to watch. It leaks 3 MB whenever the file `request` appears, and ends when `stop` does.
 * Its arguments are the microseconds of rest between allocations, and how many to make.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static void *volatile block;

static void serve_request(void)
{
    block = malloc(3000000);
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(int count, char **words)
{
    long rest = count > 1 ? strtol(words[1], NULL, 10) : 100;
    long rounds = count > 2 ? strtol(words[2], NULL, 10) : -1;
    printf("listening as %d\n", getpid());
    fflush(stdout);

    double start = seconds();
    for (long round = 0; round != rounds; round++) {
        block = malloc(16);
        free(block);
        if (rest == 0)
            continue;
        usleep((useconds_t)rest);
        if (unlink("request") == 0)
            serve_request();
        if (access("stop", F_OK) == 0)
            break;
    }
    printf("took %f s\n", seconds() - start);
    return 7;
}
