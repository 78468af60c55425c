/* The dock's electronics, as the Nano's pins see them. Levels are shares of the converter's range, times are seconds. */
#ifndef ELECTRONICS_H
#define ELECTRONICS_H

#include <stdbool.h>
#include <stdint.h>

#include "../pins.h"

#define CHANNELS 16
#define PIEZOS 2

/* What the play does to the dock, and how well it was built. companion/devices/dock/bench.py mirrors this layout. */
struct world {
    double ambient, noise;
    double beam_signal[BEAMS];
    double hall[CORNERS];
    uint32_t blocked;
    uint8_t wired_to[CHANNELS]; /* which sensor is soldered to each multiplexer channel */
};

struct electronics {
    struct world world;
    struct {
        bool lit;
        double switched_at, glow_then;
    } banks[LEVELS];
    struct {
        double peak, at;
    } holds[PIEZOS];
    uint32_t random;
};

void switch_bank(struct electronics *dock, int level, bool lit, double now);
void strike(struct electronics *dock, int piezo, double peak, double now);
double mux_output(struct electronics *dock, int channel, double now);
double piezo_output(struct electronics *dock, int piezo, double now);

#endif
