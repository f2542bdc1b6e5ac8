package dev.loadline.core.placement;

import java.time.Instant;

/** The values of {@link Keys#PROBE}. A dry run puts a question on a stats object, and the webhook replaces it if the answer is yes. */
public final class WebhookProbe {
    /** Do you give hints? */
    private static final String ABOUT_HINTS = "hints";

    /** And do you know of an open move from this node? */
    private static final String ABOUT_MOVE = "move";

    public static final String YES = "yes";

    private WebhookProbe() {}

    public static String question(boolean knowingOfMove) {
        return knowingOfMove ? ABOUT_MOVE : ABOUT_HINTS;
    }

    public static boolean isYes(String question, String node, Placement placement, Instant now) {
        return question.equals(ABOUT_HINTS)
                ? placement.steers(null, now)
                : question.equals(ABOUT_MOVE) && placement.steers(node, now);
    }
}
