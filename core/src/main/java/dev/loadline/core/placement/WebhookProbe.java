package dev.loadline.core.placement;

/** The values of {@link Keys#PROBE}. A dry run puts a question on a stats object, and the webhook replaces it if the answer is yes. */
public final class WebhookProbe {
    /** Do you give hints? */
    public static final String ABOUT_HINTS = "hints";

    /** And do you know of an open move from this node? */
    public static final String ABOUT_MOVE = "move";

    public static final String YES = "yes";

    private WebhookProbe() {}

    public static boolean isYes(String question, String node, PlacementEngine engine) {
        return engine.givesHints()
                && (question.equals(ABOUT_HINTS) || (question.equals(ABOUT_MOVE) && engine.knowsOfMoveFrom(node)));
    }
}
