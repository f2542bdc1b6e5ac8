package dev.loadline.testbed.e2e;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.ColorScheme;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.browser.Chromium;
import dev.loadline.testbed.browser.ClusterPage;
import dev.loadline.testbed.browser.PageFaults;
import dev.loadline.testbed.cluster.FakeNode;
import dev.loadline.testbed.cluster.RawStats;
import dev.loadline.testbed.net.Loopback;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.OperatorProcess;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;

/** Every page in Chromium. The first test fills the cluster, and the last ones replace the operator. */
@EndToEnd
@StartsEarly
@ExtendWith(NeedsChromium.class)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DashboardIT {
    private static final int LATE = Order.DEFAULT + 1;
    private static final String MARKUP = "<script>alert(1)</script><img src=x>";
    private static final FakeNode CALM = FakeNode.named("calm").withLabel("pool", "web");
    private static final FakeNode WARM = FakeNode.named("warm").withLabel("pool", "web");
    private static final FakeNode HOT = FakeNode.named("hot").withLabel("pool", "ci");
    private static final FakeNode OFF = FakeNode.named("off");

    private List<String> faults;
    private Chromium chromium;
    private OperatorProcess operator;
    private Page page;

    @BeforeAll
    void start(Testbed bed) {
        PlaywrightAssertions.setDefaultAssertionTimeout((double) Wait.PATIENCE.toMillis());
        chromium = bed.own(new Chromium());
        bed.install(Shop.PATIENT_WEBHOOK);
        operator = bed.startOperator();
    }

    @BeforeEach
    void openWindow() {
        page = chromium.newPage();
        faults = PageFaults.watch(page);
    }

    @AfterEach
    void noScriptFailedAndNothingCameFromElsewhere() {
        page.close();
        Assertions.assertThat(faults).isEmpty();
    }

    @Test
    @Order(1)
    void anEmptyClusterIsExplainedAndFillsWithoutAReload(Testbed bed) {
        open(operator, "/decisions");
        assertThat(page.locator("main")).containsText("No decisions yet");
        open(operator, "/");
        assertThat(page.locator("main")).containsText("No nodes yet");
        assertThat(page.locator("footer")).containsText("a restart clears them");

        fillCluster(bed);

        assertThat(row("hot")).containsText("tainted");
        assertNames("hot", "warm", "calm", "off");
        createPods(bed);
    }

    @Test
    void useIsShownBesideRequestsAndOddNodesCarryASign() {
        open(operator, "/");

        assertThat(row("hot").locator("td.number")).hasText(new String[] {"95%", "25%", "40%", "25%", "+70", "2"});
        assertThat(row("off")).containsText("ignored");
        Assertions.assertThat(List.of(sign("hot"), sign("off"), sign("calm")))
                .containsExactly("\"T\"", "\"–\"", "none");
        Assertions.assertThat(ClusterPage.timeUntilUsable(Loopback.url(operator.dashboardPort()), 4))
                .isPositive();
    }

    @Test
    void filtersApplyAsTheyAreTypedAndStayInTheAddress() {
        open(operator, "/");
        page.locator("[name=label]").fill("pool in (web");
        assertThat(page.locator("#content")).containsText("is not a label selector");
        page.locator("[name=label]").fill("pool=web");
        assertNames("warm", "calm");
        page.locator("[name=level]").selectOption("medium");
        assertNames("warm");
        assertThat(page.locator("#map a")).hasCount(1);

        page.reload();
        assertNames("warm");
        page.locator("#only-low").click();
        assertNames("calm");
        assertThat(page.locator("[name=level]")).hasValue("low");
        page.locator("[name=name]").fill("nothing");
        assertThat(page.locator("#content")).containsText("No node matches");
    }

    @Test
    void theKeyboardFiltersSortsAndOpensANodeAndKeepsItsPlace() {
        open(operator, "/");
        page.keyboard().press("/");
        page.keyboard().type("M");
        assertNames("warm", "calm");

        tabTo(page.locator("#sort-name"));
        page.keyboard().press("Enter");
        assertNames("calm", "warm");
        assertThat(page.locator("th[aria-sort=ascending]")).hasText("Node");
        page.keyboard().press("Enter");
        assertNames("warm", "calm");

        tabTo(row("warm").locator("a"));
        page.goBack();
        assertNames("calm", "warm");
        page.keyboard().press("Enter");
        assertThat(page.locator("h1")).containsText("warm");
    }

    @Test
    void aNodeHasChartsItsHeaviestUsersAndAVerdict() {
        open(operator, "/");
        page.locator("#map a[href$=hot]").click();

        assertThat(page.locator("#verdict")).containsText("overloaded by cpu at 95%");
        assertThat(page.locator("figure:has(canvas) figcaption"))
                .hasText(new String[] {"CPU", "Memory", "Pressure", "Monitor queue"});
        assertThat(page.locator("figure").first()).containsText(Pattern.compile("used95%.*by pods19%.*requested25%"));
        assertThat(page.locator(".amounts").first().locator("b"))
                .hasText(new String[] {"2 cores", "7.6 cores", "1.5 cores", "6.1 cores"});
        assertThat(page.locator("#pods tbody td"))
                .hasText(new String[] {"1.5", "–", "1.9", "30%", "6 GiB", "–", "7 GiB", "64 MiB"});
        assertThat(page.locator("#processes")).containsText("backup");
    }

    @Test
    void markupInAMonitorsErrorAndAPodsReasonStaysText(Testbed bed) {
        open(operator, "/node?name=hot");
        assertShownAsText("#monitors");

        open(operator, "/why?pod=default/plain");
        assertThat(page.locator("#pod")).containsText("not opted in");
        bed.kubectl().run("annotate", "pod", "plain", "loadline.dev/reason=" + MARKUP);
        assertShownAsText("#pod");

        open(operator, "/decisions");
        assertShownAsText(".log");
    }

    @Test
    void aDecisionLeadsToWhyThePodIsThere() {
        open(operator, "/decisions");
        page.locator("[name=kind]").selectOption("taint");
        assertThat(page.locator(".log .kind")).hasText(new String[] {"taint"});
        assertThat(page.locator(".log")).containsText("tainted PreferNoSchedule");
        page.locator("[name=kind]").selectOption("hint");
        page.locator(".log a:text-is('shop/web')").first().click();

        assertThat(page.locator("#pod")).containsText("Prefers calm");
        assertThat(page.locator("#ranking tbody th")).hasText(new String[] {"calm", "warm"});
        assertThat(page.locator("#ruled-out tbody tr")).containsText(new String[] {"node selector", "ignored"});

        page.locator("[name=pod]").fill("shop/nothing");
        page.keyboard().press("Enter");
        assertThat(page.locator("#content")).containsText("There is no pod \"nothing\"");
    }

    /** Leaves screenshots beside the cluster's logs. */
    @Test
    void everyPageSuitsBothThemesAndANarrowWindow(Testbed bed) {
        var paths = Map.of(
                "cluster",
                "/",
                "node",
                "/node?name=hot",
                "workloads",
                "/workloads",
                "decisions",
                "/decisions",
                "why",
                "/why?pod=shop/web");
        page.setViewportSize(360, 740);
        paths.forEach((name, path) -> {
            open(operator, path);
            List<Object> backgrounds = new ArrayList<>();
            for (ColorScheme theme : List.of(ColorScheme.LIGHT, ColorScheme.DARK)) {
                page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(theme));
                backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"));
                page.screenshot(new Page.ScreenshotOptions()
                        .setFullPage(true)
                        .setPath(bed.dir().resolve(name + "-" + theme + ".png")));
            }
            Assertions.assertThat(backgrounds).doesNotHaveDuplicates();
            Assertions.assertThat((int) page.evaluate("document.documentElement.scrollWidth"))
                    .as("the width of " + path)
                    .isLessThanOrEqualTo(360);
        });
    }

    @Test
    void theMetricsPortServesNoPartOfTheDashboard() {
        Assertions.assertThat(Loopback.get(operator.port(), "/metrics").statusCode())
                .isEqualTo(200);
        for (String path : List.of(
                "/", "/decisions", "/why", "/api/v1/nodes", "/api/v1/replica", "/assets/live.js", "/assets/uplot.js")) {
            Assertions.assertThat(Loopback.get(operator.dashboardPort(), path).statusCode())
                    .as(path)
                    .isEqualTo(200);
            Assertions.assertThat(Loopback.get(operator.port(), path).statusCode())
                    .as(path)
                    .isEqualTo(404);
        }
        for (String file : List.of(
                "/webjars/uplot/1.6.30/dist/uPlot.min.css", "/dashboard/assets/live.js", "/dashboard/pages/why.html")) {
            Assertions.assertThat(Loopback.get(operator.port(), file).statusCode())
                    .as(file)
                    .isEqualTo(404);
        }
    }

    @Test
    void aLostConnectionIsReportedUntilItReturns() {
        open(operator, "/");
        page.context().setOffline(true);
        assertThat(page.locator("#lost")).isVisible();
        page.context().setOffline(false);
        assertThat(page.locator("#lost")).isHidden();
    }

    @Test
    @Order(LATE)
    void aStandbyServesTheSamePagesAndSaysSoWhenItIsGone(Testbed bed) {
        var standby = bed.startOperator();
        open(standby, "/why?pod=shop/web");
        assertThat(page.locator("#replica")).hasText("Standby replica");
        assertThat(page.locator("#ranking tbody th").first()).hasText("calm");
        open(standby, "/decisions");
        assertThat(page.locator(".log")).containsText("tainted PreferNoSchedule");
        open(standby, "/node?name=hot");
        assertThat(page.locator("canvas")).hasCount(4);
        open(standby, "/");

        standby.close();

        assertThat(page.locator("#lost")).containsText("Lost the operator");
        assertNames("hot", "warm", "calm", "off");
    }

    @Test
    @Order(LATE + 1)
    void observeModeShowsWhatWouldHaveHappened(Testbed bed) {
        operator.process().terminate();
        bed.install("mode=observe");
        operator = bed.startOperator();

        open(operator, "/");
        assertThat(page.locator("#notices")).containsText("Observe mode");
        assertThat(row("hot")).containsText("would taint");
        assertThat(row("hot")).not().containsText("tainted");
        open(operator, "/decisions?node=hot");
        var newest = page.locator(".log li").first();
        assertThat(newest).containsText(Pattern.compile("labels and taint are taken off.*would be tainted"));
        assertThat(newest).not().containsText("not applied");
    }

    private static void fillCluster(Testbed bed) {
        List.of(CALM, WARM, HOT, OFF).forEach(bed::add);
        bed.kubectl().run("annotate", "node", "off", "loadline.dev/ignore=true");
        bed.apply("""
                apiVersion: loadline.dev/v1alpha1
                kind: LoadPolicy
                metadata: {name: prompt}
                spec: {taint: {after: 1s}}
                """);
        for (String monitor : List.of("queue", "broken")) {
            bed.apply("""
                    apiVersion: loadline.dev/v1alpha1
                    kind: NodeMonitor
                    metadata: {name: %s}
                    spec: {source: {file: /proc/loadavg}, nodeSelector: {matchLabels: {pool: ci}}}
                    """.formatted(monitor));
        }
        bed.stats().report(CALM, 10, 20);
        bed.stats().report(WARM, 60, 50);
        bed.stats().report("hot", hotStatus());
    }

    private static Map<String, Object> hotStatus() {
        var status = RawStats.status(HOT, 95, 40);
        status.put("podCount", 2);
        status.put("pressure", Map.of("cpu", 12));
        status.put("requested", Map.of("cpu", "2", "memory", "8Gi"));
        status.put("podUsage", Map.of("cpu", "1500m", "memory", "6Gi"));
        status.put(
                "pods",
                List.of(Map.of(
                        "namespace",
                        "ci",
                        "name",
                        "build",
                        "cpu",
                        "1500m",
                        "cpuP95",
                        "1900m",
                        "throttledPercent",
                        30,
                        "memory",
                        "6Gi",
                        "memoryP95",
                        "7Gi",
                        "swap",
                        "64Mi")));
        status.put("topProcesses", List.of(Map.of("pid", 812, "name", "backup", "cpu", "6", "memory", "1Gi")));
        status.put(
                "monitors", List.of(Map.of("name", "queue", "value", "17"), Map.of("name", "broken", "error", MARKUP)));
        return status;
    }

    private static void createPods(Testbed bed) {
        bed.addNamespace("shop", Map.of("loadline.dev/hints", "enabled"));
        String web = """
                apiVersion: v1
                kind: Pod
                metadata: {name: web, namespace: shop}
                spec: {nodeSelector: {pool: web}, containers: [{name: web, image: none}]}
                """;
        Wait.patiently("the webhook to answer")
                .until(() -> bed.kubectl()
                        .pipe(web, "create", "--filename=-", "--dry-run=server", "--output=yaml")
                        .contains("Prefers calm"));
        bed.apply(web);
        bed.kubectl().run("run", "plain", "--image=none");
    }

    private void open(OperatorProcess replica, String path) {
        page.navigate(Loopback.url(replica.dashboardPort()) + path);
    }

    private Locator row(String node) {
        return page.locator("#nodes tr:has(th:has(a:text-is('" + node + "')))");
    }

    private Object sign(String node) {
        return page.locator("#map a[href$=" + node + "]")
                .evaluate("cell => getComputedStyle(cell, '::before').content");
    }

    private void assertNames(String... names) {
        assertThat(page.locator("#nodes tbody th")).hasText(names);
    }

    private void assertShownAsText(String selector) {
        assertThat(page.locator(selector)).containsText(MARKUP);
        assertThat(page.locator("main script, main img")).hasCount(0);
    }

    private void tabTo(Locator target) {
        for (int i = 0; i < 30 && !(boolean) target.evaluate("element => element === document.activeElement"); i++) {
            page.keyboard().press("Tab");
        }
        assertThat(target).isFocused();
    }
}
