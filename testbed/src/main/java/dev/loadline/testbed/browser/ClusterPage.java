package dev.loadline.testbed.browser;

import com.microsoft.playwright.Page;
import dev.loadline.testbed.process.Wait;
import java.time.Duration;
import java.util.Objects;

/** Times the dashboard's cluster page. */
public final class ClusterPage {
    /** Two frames on, the first has been painted. The page's clock starts when the navigation does. */
    private static final String PAINTED_AT = """
            () => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now()))))
            """;

    /** Chromium goes on starting for a while after its first window is there. */
    private static final Duration SETTLING = Duration.ofSeconds(3);

    private ClusterPage() {}

    /**
     * From asking for the page, with an empty cache, until it is painted with its script running. The browser's own
     * start is not counted.
     *
     * @throws IllegalStateException if there is no Chromium, or the page does not show that many nodes
     */
    public static Duration timeUntilUsable(String dashboardUrl, int nodes) {
        try (var chromium = new Chromium()) {
            Page page = chromium.newPage();
            page.evaluate(PAINTED_AT);
            Wait.pause(SETTLING);
            page.navigate(dashboardUrl);
            var millis = (Number) Objects.requireNonNull(page.evaluate(PAINTED_AT));
            int cells = page.locator("body[data-ready] #map a").count();
            if (cells != nodes || page.locator("#nodes tbody tr").count() == 0) {
                throw new IllegalStateException("The cluster page shows %d nodes, not %d".formatted(cells, nodes));
            }
            return Duration.ofMillis(millis.longValue());
        }
    }
}
