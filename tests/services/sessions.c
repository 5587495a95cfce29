/* A server with a harmless cache, and sessions that are freed only when it stops. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct session {
    struct session *next;
    char state[4000];
};

static struct session *sessions;
static char *cache;

static void load_cache(void)
{
    cache = calloc(1, 3000000);
}

static void open_session(void)
{
    struct session *session = calloc(1, sizeof *session);
    session->next = sessions;
    sessions = session;
}

static void handle_request(void)
{
    char *reply = strdup("200 OK");
    open_session();
    free(reply);
}

int main(void)
{
    load_cache();
    for (int request = 0; request < 400; request++) {
        handle_request();
        usleep(5000);
    }
    while (sessions) {
        struct session *next = sessions->next;
        free(sessions);
        sessions = next;
    }
    return 0;
}
