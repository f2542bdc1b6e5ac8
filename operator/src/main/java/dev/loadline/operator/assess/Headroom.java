package dev.loadline.operator.assess;

/** The free share of the fuller resource, in steps of ten. It shrinks at once, and grows as slowly as a level falls. */
record Headroom(int percent, Latch held) {
    private static final int STEP = 10;

    static Headroom of(int loadPercent) {
        return new Headroom((100 - loadPercent) / STEP * STEP, Latch.ON);
    }

    Headroom next(int loadPercent, int hysteresis, Moment moment) {
        Headroom measured = of(loadPercent);
        if (measured.percent <= percent) {
            return measured;
        }
        Headroom cautious = loadPercent == 0 ? measured : of(Math.min(100, loadPercent + hysteresis));
        Latch next = held.next(false, cautious.percent > percent, moment);
        return next.on() ? new Headroom(percent, next) : cautious;
    }
}
