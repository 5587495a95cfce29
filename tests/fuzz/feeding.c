#include "feeding.h"

#include "bundle.h"
#include "io/decoder.h"
#include "readers/reader.h"
#include "wrap.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum feeding feeding;

/* Looking at a file's start would fetch all of a small one, so that look is served from a copy. */
static ARRAY(char) start;

static void copy_start(const char *path)
{
    struct input input;
    struct error error;
    feeding = FEED_AS_USUAL;
    if (input_open(&input, path, NULL, &error)) {
        struct span bytes = input_peek(&input, RECOGNITION_LENGTH);
        ARRAY_RESERVE(start, bytes.length + INPUT_PADDING);
        memcpy(start.items, bytes.start, bytes.length + INPUT_PADDING);
        start.count = bytes.length;
        input_close(&input);
    }
    feeding = FEED_BYTE_BY_BYTE;
}

WRAP(struct span, input_peek, (struct input * input, size_t wanted))
{
    if (feeding == FEED_BYTE_BY_BYTE && wanted == RECOGNITION_LENGTH)
        return (struct span){ start.items, start.count };
    return REAL(input_peek)(input, wanted);
}

WRAP(struct span, input_start, (struct input * input, size_t wanted))
{
    return input->listener ? REAL(input_start)(input, wanted) : input_peek(input, wanted);
}

WRAP(bool, input_open_watched,
     (struct input * input, const char *path, struct input_listener *listener,
      struct progress *progress, struct error *error))
{
    /* An option may name standard input, which is not the test's to read. */
    if (text_equals(path, "-"))
        path = "/dev/null";
    if (feeding == FEED_BYTE_BY_BYTE)
        copy_start(path);
    if (feeding != FEED_FROM_MEMORY || access(path, R_OK) != 0)
        return REAL(input_open_watched)(input, path, listener, progress, error);

    size_t length;
    char *bytes = read_whole_file(path, &length);
    *input = (struct input){
        .cursor = bytes,
        .end = bytes + length,
        .ending = INPUT_COMPLETE,
        .buffers = (struct input_buffers *)(void *)bytes,
    };
    return true;
}

WRAP(void, input_close, (struct input * input))
{
    if (feeding == FEED_FROM_MEMORY)
        free(input->buffers);
    else
        REAL(input_close)(input);
}

WRAP(size_t, decoder_read, (struct decoder * decoder, char *buffer, size_t capacity))
{
    return REAL(decoder_read)(decoder, buffer, feeding == FEED_BYTE_BY_BYTE ? 1 : capacity);
}
