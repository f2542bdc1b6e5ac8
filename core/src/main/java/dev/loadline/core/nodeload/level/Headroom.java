package dev.loadline.core.nodeload.level;

/** The free share of the fuller resource, in steps of ten. It shrinks at once, and grows as slowly as a level falls. */
record Headroom(int percent, Hysteresis held) {
    private static final int STEP = 10;

    static Headroom of(int loadPercent) {
        return new Headroom((100 - loadPercent) / STEP * STEP, Hysteresis.ON);
    }

    Headroom next(int loadPercent, int hysteresis, AssessmentTime time) {
        Headroom measured = of(loadPercent);
        if (measured.percent <= percent) {
            return measured;
        }
        Headroom cautious = loadPercent == 0 ? measured : of(Math.min(100, loadPercent + hysteresis));
        Hysteresis next = held.next(false, cautious.percent > percent, time);
        return next.on() ? new Headroom(percent, next) : cautious;
    }
}
