package dev.loadline.testbed.e2e;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.BoundingBox;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.browser.Chromium;
import dev.loadline.testbed.browser.PageFaults;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.net.Loopback;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.OperatorProcess;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The charts of a node's page, in Chromium. */
@EndToEnd
@ExtendWith(NeedsChromium.class)
class DashboardChartsIT {
    private static final Instant NOON = Instant.parse("2026-01-05T12:00:00Z");

    /** Counts the opaque pixels in the colour of a chart's first line. */
    private static final String LINE_PIXELS = """
            canvas => {
              const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
              return data.filter((_, i) => i % 4 === 0 && data[i] === 0x2f && data[i + 2] === 0xc1 && data[i + 3] === 255).length;
            }
            """;

    private Testbed bed;
    private DashboardCluster cluster;
    private Chromium chromium;
    private OperatorProcess operator;
    private List<String> faults;
    private Page page;

    @BeforeAll
    void start(Testbed testbed) {
        bed = testbed;
        PlaywrightAssertions.setDefaultAssertionTimeout((double) Wait.PATIENCE.toMillis());
        chromium = bed.own(new Chromium());
        bed.install("hints.enabled=false");
        bed.addNamespace("shop", Map.of());
        cluster = new DashboardCluster(bed);
        bed.add(FakeNode.named("web-2"));
        cluster.report("web-2", 20, 30, "");
        operator = bed.startOperator();
    }

    @BeforeEach
    void openWindow() {
        page = chromium.newPage();
        faults = PageFaults.watch(page);
    }

    @AfterEach
    void noScriptFailed() {
        page.close();
        Assertions.assertThat(faults).isEmpty();
    }

    @Test
    void hoveringOverAChartGivesTheLevelAtThatTime() {
        // Ten steps of two minutes, with a change halfway through the fifth.
        serveHistory("web-2", 10, "{}", """
                {"at": "%s", "load": "low"}, {"at": "%s", "load": "high"}
                """.formatted(NOON, NOON.plusSeconds(540)));
        open("/node?name=web-2");
        Locator plot = page.locator(".u-over").first();
        plot.scrollIntoViewIfNeeded();
        BoundingBox box = plot.boundingBox();

        Map.of(500, ", low", 540, ", high", 580, ", high").forEach((second, level) -> {
            page.mouse().move(box.x + box.width * second / 1200, box.y + box.height / 2);
            assertThat(page.locator(".u-legend").first()).containsText(level);
        });
    }

    @Test
    void aNewMonitorsFirstReadingIsDrawnOnAnAxisWithSiPrefixes() {
        for (String monitor : List.of("written", "tiny")) {
            bed.apply("""
apiVersion: loadline.dev/v1alpha1
kind: NodeMonitor
metadata: {name: %s}
spec: {source: {file: /proc/loadavg}, nodeSelector: {matchLabels: {kubernetes.io/hostname: web-2}}}
""".formatted(monitor));
        }
        serveHistory(
                "web-2",
                30,
                "{\"written\": [" + "null, ".repeat(29) + "2e10], \"tiny\": [" + "6e-6, ".repeat(29) + "6e-6]}",
                "");
        page.addInitScript("""
                window.drawn = [];
                const fillText = CanvasRenderingContext2D.prototype.fillText;
                CanvasRenderingContext2D.prototype.fillText = function (...args) {
                  drawn.push(args[0]);
                  fillText.apply(this, args);
                };
                """);
        open("/node?name=web-2");

        Locator canvas = page.locator("figure:has-text('Monitor written') canvas");
        assertThat(page.locator("figure:has-text('Monitor tiny') .u-legend")).containsText("0.000006");
        Wait.patiently("a dot").until(() -> (int) canvas.evaluate(LINE_PIXELS) > 0);
        Assertions.assertThat((String) page.evaluate("drawn.join(' ')"))
                .contains("20G", "6µ")
                .doesNotContain("20B");
    }

    @Test
    void theArrowKeysMoveThroughAChartAndARefreshBelowItLeavesThePageWhereItIs() {
        serveHistory("web-2", 10, "{}", "{\"at\": \"%s\", \"load\": \"low\"}".formatted(NOON));
        page.setViewportSize(1280, 400);
        open("/node?name=web-2");
        page.locator("figure:has(canvas)").first().focus();
        page.keyboard().press("Home");
        page.keyboard().press("ArrowRight");
        assertThat(page.locator(".u-legend").first()).containsText(":02:00, low");

        page.evaluate("scrollTo(0, document.body.scrollHeight)");
        double top = page.locator("#detail").boundingBox().y;
        cluster.breach(cluster.deploy("Deployment", "grows", "web-2", ""));
        assertThat(page.locator("#verdict")).containsText("is allowed 200 MiB");
        Assertions.assertThat(page.locator("#detail").boundingBox().y).isCloseTo(top, Assertions.within(2.0));
    }

    private void open(String path) {
        page.navigate(Loopback.url(operator.dashboardPort()) + path);
    }

    /** Stands in for a history that would take too long to gather: steps of two minutes from noon. */
    private void serveHistory(String node, int steps, String monitors, String changes) {
        String times = IntStream.range(0, steps)
                .mapToObj(step -> "\"" + NOON.plusSeconds(120L * step) + "\"")
                .collect(Collectors.joining(","));
        String percents = List.of("cpu", "memory", "io").stream()
                .flatMap(resource -> List.of("used", "pods", "requested", "pressure").stream()
                        .map(figure -> "\"%s-%s\": %s".formatted(resource, figure, Collections.nCopies(steps, 40))))
                .collect(Collectors.joining(","));
        String json = """
                {"now": "%s", "gapSeconds": 300, "times": [%s], "percents": {%s}, "monitors": %s, "changes": [%s]}
                """.formatted(NOON.plusSeconds(120L * steps), times, percents, monitors, changes);
        page.route("**/nodes/" + node + "/history", route -> route.fulfill(new Route.FulfillOptions().setBody(json)));
    }
}
