package dev.loadline.core.placement.admission;

import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;

/** Values of {@link Keys#HINT_ID}: the time in milliseconds and a random number, both in base 36. */
final class HintIds {
    private static final int RADIX = 36;
    private static final Pattern ID = Pattern.compile("([0-9a-z]{1,10})-[0-9a-z]+");

    private HintIds() {}

    static String next(Instant now) {
        return Long.toString(now.toEpochMilli(), RADIX) + "-"
                + Long.toString(ThreadLocalRandom.current().nextLong(1L << 41), RADIX);
    }

    static boolean madeAfter(String id, Instant time) {
        var parts = ID.matcher(id);
        return parts.matches() && Long.parseLong(parts.group(1), RADIX) > time.toEpochMilli();
    }
}
