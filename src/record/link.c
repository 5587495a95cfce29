#include "link.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

void link_send(int socket, enum message_kind kind, int number, const char *text)
{
    struct message message = { .kind = kind, .number = number };
    snprintf(message.text, sizeof message.text, "%s", text ? text : "");
    send(socket, &message, offsetof(struct message, text) + strlen(message.text) + 1,
         MSG_DONTWAIT | MSG_NOSIGNAL);
}

enum link_state link_receive(int socket, struct message *message)
{
    /* A peer that left our messages unread is reported ahead of its own last ones. */
    ssize_t length = recv(socket, message, sizeof *message, MSG_DONTWAIT);
    if (length < 0 && errno == ECONNRESET)
        length = recv(socket, message, sizeof *message, MSG_DONTWAIT);
    if (length > 0)
        return LINK_MESSAGE;
    return length < 0 && errno == EAGAIN ? LINK_QUIET : LINK_CLOSED;
}
