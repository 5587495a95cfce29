/* How files reach the parsers. The linker's --wrap puts this between them and `io`. */
#pragma once

enum feeding {
    FEED_AS_USUAL,

    /* With no thread, and from a block so tight that AddressSanitizer sees a read past its end. */
    FEED_FROM_MEMORY,

    /* Each refill brings one byte. */
    FEED_BYTE_BY_BYTE,
};

extern enum feeding feeding;
