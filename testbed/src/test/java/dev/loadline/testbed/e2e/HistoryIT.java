package dev.loadline.testbed.e2e;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.ColorScheme;
import com.microsoft.playwright.options.Media;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.browser.Chromium;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.RawStats;
import dev.loadline.testbed.net.Loopback;
import dev.loadline.testbed.process.Tool;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.OperatorProcess;
import dev.loadline.testbed.release.Plugin;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;

/** What happened is still known after its node and both replicas have gone. */
@EndToEnd
@ExtendWith(NeedsChromium.class)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class HistoryIT {
    private static final String OBJECT = "clusterresourcestats/cluster";

    private Testbed bed;
    private Tool kubectl;
    private Page page;
    private OperatorProcess operator;

    @BeforeAll
    void start(Testbed testbed) {
        bed = testbed;
        kubectl = Plugin.kubectl(bed);
        PlaywrightAssertions.setDefaultAssertionTimeout((double) Wait.PATIENCE.toMillis());
        page = bed.own(new Chromium()).newPage();
        bed.install("hints.enabled=false");
        for (int i = 0; i < 14; i++) {
            bed.stats().report(bed.add(FakeNode.named("calm-" + i)), 10 + i, 20);
        }
    }

    @Test
    @Order(1)
    void theCauseOutlastsTheNodeAndBothReplicas() {
        FakeNode hot = bed.add(FakeNode.named("hot"));
        var status = RawStats.status(hot, 97, 30);
        status.put("pods", List.of(Map.of("namespace", "shop", "name", "hog", "cpu", "6", "memory", "1Gi")));
        bed.stats().report("hot", status);
        // With five minutes between writes, what follows is stored only as the leader stops.
        List<OperatorProcess> replicas = List.of(startOperator("5m"), startOperator("5m"));
        int port = bed.replicas().leader().orElseThrow().dashboardPort();
        Wait.patiently("the overload")
                .until(() -> Loopback.get(port, "/api/v1/history").body().contains("shop/hog"));
        bed.stats().silence("hot");
        kubectl.run("delete", "node", "hot");
        Wait.patiently("the node to go")
                .until(() -> Loopback.get(port, "/api/v1/nodes/hot").statusCode() == 404);

        replicas.forEach(replica -> replica.process().terminate());
        Assertions.assertThat(Plugin.run(kubectl, "history", "--node=hot").out())
                .contains(
                        "1 overload",
                        "hot: cpu, peak 97%",
                        "(node deleted)",
                        "shop/hog 6000m",
                        "moves are not turned on");
        operator = startOperator("2s");

        page.navigate(Loopback.url(operator.dashboardPort()) + "/history");
        assertThat(page.locator("#overloads li"))
                .hasText(Pattern.compile("hot.*node deleted.*cpu, peak 97%.*shop/hog 6000m", Pattern.DOTALL));
        assertThat(page.locator("figure:has-text('CPU') path.line")).hasCount(4);
        assertFits("history");
    }

    @Test
    @Order(2)
    void nonsenseOrADeletionIsWrittenOver() {
        Wait.patiently("a leader")
                .until(() -> Loopback.get(operator.dashboardPort(), "/api/v1/replica")
                        .body()
                        .contains("\"leader\":true"));
        kubectl.run(
                "patch",
                OBJECT,
                "--type=merge",
                "-p={\"status\":{\"columns\":\"x\",\"hours\":[\"1,2\"],\"overloads\":[{}]}}");
        Wait.patiently("a rewrite")
                .until(() -> Plugin.run(kubectl, "history", "-o=csv").out().contains("shop/hog"));

        kubectl.run("delete", OBJECT, "--wait=false");
        Wait.patiently("a new object")
                .until(() -> Plugin.run(kubectl, "history", "-o=json").out().contains("shop/hog"));
    }

    @Test
    @Order(3)
    void theOperatorMayWriteOnlyTheStatusOfThatOneObject() {
        String account = "--kubeconfig="
                + bed.release().operatorAccess().writeKubeconfig(bed.dir().resolve("operator.kubeconfig"));
        String other = "---\n{apiVersion: loadline.dev/v1alpha1, kind: ClusterResourceStats, metadata: {name: other}}";

        Assertions.assertThat(kubectl.attemptPipe(other, account, "create", "-f-", "--validate=false")
                        .err())
                .contains("named cluster");
        Assertions.assertThat(kubectl.attempt(account, "label", OBJECT, "a=b").err())
                .contains("only the status");
        Assertions.assertThat(kubectl.attempt(account, "delete", OBJECT).err()).contains("Forbidden");
    }

    @Test
    @Order(4)
    void theReportCanBePrintedAndReadInTheDarkAndOnAPhone() {
        page.navigate("about:blank");
        page.setContent(Plugin.run(kubectl, "report", "-o=html").out());

        assertThat(page.locator(".names").first()).containsText("From the left: calm-13 23%");
        assertThat(page.locator("section:has(.totals) table").last()).containsText("shop/hog");
        page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
        assertThat(page.locator("body")).hasCSS("background-color", "rgb(18, 24, 31)");
        assertFits("report");
        page.emulateMedia(new Page.EmulateMediaOptions().setMedia(Media.PRINT));
        assertThat(page.locator("body")).hasCSS("background-color", "rgb(255, 255, 255)");
        assertThat(page.locator("table:not(:has(> thead))")).hasCount(0);
        assertThat(page.locator("h2").first()).hasCSS("break-after", "avoid");
        page.pdf(new Page.PdfOptions().setPath(bed.dir().resolve("report.pdf")));
    }

    private OperatorProcess startOperator(String interval) {
        return bed.startOperator(bed.release().operator().withEnv("LOADLINE_HISTORY_INTERVAL", interval));
    }

    private void assertFits(String name) {
        for (int width : List.of(390, 1280)) {
            page.setViewportSize(width, 900);
            Assertions.assertThat((int) page.evaluate("document.documentElement.scrollWidth"))
                    .isLessThanOrEqualTo(width);
            page.screenshot(new Page.ScreenshotOptions()
                    .setFullPage(true)
                    .setPath(bed.dir().resolve(name + "-" + width + ".png")));
        }
    }
}
