package dev.loadline.agent.monitor;

/** What is reported of a number: itself, its growth since the last reading, or that growth per second. */
enum Mode {
    GAUGE,
    DELTA,
    RATE
}
