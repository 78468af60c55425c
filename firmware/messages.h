/* The messages that hardware_docs/protocol.md frames. On an AVR these structs are little-endian and have no padding. */
#ifndef MESSAGES_H
#define MESSAGES_H

#include <stdint.h>

#include "pins.h"

#define PROTOCOL 1
#define FIRMWARE_VERSION 1

enum kind {
    /* From the host. START and ACKNOWLEDGE are a `command`, and the others only their letter. */
    ASK = 'a',         /* for the greeting */
    START = 's',       /* a session, unless that one is running; `next` is 0 */
    ACKNOWLEDGE = 'k', /* all reports before `next` */
    PROBE = 'p',       /* for live readings */
    /* From the dock, sent once. */
    GREETING = 'G',  /* `name` is "DOCK" */
    HEARTBEAT = 'T', /* a `stamp` with the next report's number: every 200 ms, and every 10 ms for 0.5 s after a report */
    READINGS = 'R',
    /* From the dock, each a `report`, numbered and resent until acknowledged. Its unused values are 0.
     * In a mask of beams, bit n is the multiplexer's channel n. */
    SNAPSHOT = 'S',  /* the mask of blocked beams, and a `snapshot_cause`; a FIELD follows */
    BEAM_EDGE = 'E', /* the mask of blocked beams, which has changed */
    KNOCK = 'K',     /* the tray's and the base's peaks in the 8 ms after either rose by the knock threshold */
    FIELD = 'F',     /* the four Hall levels, which moved and came to rest */
    BUTTON = 'B',    /* 1 down, 0 up */
};

enum snapshot_cause { STARTED, OVERFLOWED };

struct thresholds {
    uint16_t beam, knock;
};

struct command {
    uint8_t kind;
    uint16_t session;
    uint8_t next;
    struct thresholds thresholds;
};

struct greeting {
    uint8_t kind;
    char name[4];
    uint8_t protocol, version;
};

struct stamp {
    uint8_t kind;
    uint16_t session;
    uint8_t number;
    uint32_t ms;
};

struct report {
    struct stamp stamp;
    uint16_t values[CORNERS];
};

struct readings {
    uint8_t kind;
    uint8_t signal[BEAMS], dark[BEAMS]; /* in fours of counts */
    uint16_t hall[CORNERS], tray, base;
};

#endif
