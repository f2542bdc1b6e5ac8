package dev.loadline.testbed.e2e;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.browser.Chromium;
import dev.loadline.testbed.browser.PageFaults;
import dev.loadline.testbed.net.Loopback;
import dev.loadline.testbed.net.TcpBalancer;
import dev.loadline.testbed.process.Wait;
import dev.loadline.testbed.release.OperatorProcess;
import io.fabric8.kubernetes.api.model.Pod;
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

/** The questions that people bring to the dashboard, asked in Chromium. The last tests replace the operator. */
@EndToEnd
@StartsEarly
@ExtendWith(NeedsChromium.class)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DashboardAnswersIT {
    private static final int LATE = Order.DEFAULT + 1;

    /** Whether all of a cell lies within its table's box, with nothing drawn over its two ends. */
    private static final String IN_VIEW = """
            cell => {
              cell.closest("tr").scrollIntoView({block: "center", inline: "nearest"});
              const box = cell.closest(".scroll");
              return [0, box.scrollWidth].every(left => {
                box.scrollLeft = left;
                const at = cell.getBoundingClientRect();
                return [at.left + 3, at.right - 3].every(x => cell.contains(document.elementFromPoint(x, at.top + at.height / 2)));
              });
            }
            """;

    /** Whether nothing is drawn over the middle of a link's first line. */
    private static final String ON_TOP = """
  link => {
    const at = link.getClientRects()[0];
    return link.contains(document.elementFromPoint(at.left + at.width / 2, at.top + at.height / 2));
  }
  """;

    private Testbed bed;
    private DashboardCluster cluster;
    private Chromium chromium;
    private OperatorProcess operator;
    private String build;
    private String idle;
    private List<String> faults;
    private Page page;

    @BeforeAll
    void start(Testbed bed) {
        this.bed = bed;
        PlaywrightAssertions.setDefaultAssertionTimeout((double) Wait.PATIENCE.toMillis());
        chromium = bed.own(new Chromium());
        bed.install("guards.allowEviction=true", Shop.PATIENT_WEBHOOK);
        bed.addNamespace("shop", Map.of());
        cluster = new DashboardCluster(bed);
        cluster.addNodes();
        build = name(cluster.deploy("Deployment", "build", "ci-1", "cpu: 500m, memory: 6Gi"));
        idle = name(cluster.deploy("Deployment", "idle", "ci-1", "cpu: 1500m, memory: 2Gi"));
        operator = bed.startOperator(bed.release().operator().withEnv("LOADLINE_PLACEMENT_WARM_UP", "1s"));
        cluster.report("ci-1", 70, 50, """
                podCount: 2
                podUsage: {cpu: 4100m, memory: 7Gi}
                pods: [{namespace: shop, name: %s, cpu: "4", memory: 6Gi}]
                workloads: [{namespace: shop, name: Deployment/build, pods: 1, cpu: "4", memory: 6Gi},
                            {namespace: shop, name: Deployment/idle, pods: 1, cpu: 100m, memory: 1Gi}]
                topProcesses: [{pid: 7, name: backup, cpu: "1", memory: 100Mi}, {pid: 8, name: cache, cpu: 10m, memory: 8Gi}]
                """.formatted(build));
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
    void sortingByGapLeadsToItsCausesAndPutsAStaleNodeLast() {
        open("/");
        page.locator("#sort-gap").click();
        assertThat(page.locator("th[aria-sort]")).hasText("Gap");
        assertThat(page.locator("#nodes tbody tr").last())
                .containsText(Pattern.compile("silent.*stale", Pattern.DOTALL));
        assertThat(page.locator("#nodes tbody th").first()).hasText("ci-1");
        page.locator("#nodes tbody th a").first().click();

        assertThat(page.locator("#cpu-gap .figure")).hasText("+3.6 cores");
        assertThat(page.locator("#cpu-gap li")).hasText(new String[] {
            "+3.5 cores shop/" + build + " uses 4 cores and requests 0.5 cores",
            "+1.5 cores The host, outside any pod. Its heaviest process is backup",
            "−1.4 cores shop/" + idle + " uses 0.1 cores and requests 1.5 cores"
        });
        assertThat(page.locator("#memory-gap li").first())
                .hasText("+9 GiB The host, outside any pod. Its heaviest process is cache");
        assertThat(page.locator("#pods tbody td"))
                .hasText(new String[] {"4", "0.5", "–", "–", "6 GiB", "6 GiB", "–", "–"});
        assertThat(page.locator("#pods tfoot b")).hasText(new String[] {"1.5", "9 GiB"});
        screenshots("node");
    }

    @Test
    @Order(2)
    void workloadsShowUseBesideRequestsAndWhereThePodsRun() {
        open("/");
        page.locator("header a:text-is('Workloads')").click();
        assertThat(page.locator("#workloads tbody tr").first().locator("td")).hasText(new String[] {
            "1", "4 cores p95 4 cores", "0.5 cores", "+3.5 cores", "6 GiB p95 6 GiB", "6 GiB", "0 B", "–", "ci-1"
        });
        assertThat(page.locator("#workloads tbody th"))
                .containsText(new String[] {"Deployment/build", "Deployment/idle"});

        page.locator("#sort-cpu-requested").click();
        assertThat(page.locator("#workloads tbody th"))
                .containsText(new String[] {"Deployment/idle", "Deployment/build"});
        screenshots("workloads");
        page.locator("[name=name]").fill("BUILD");
        assertThat(page.locator("#workloads tbody th")).hasText(new String[] {"shop/Deployment/build"});
        page.locator(".where a").click();
        assertThat(page.locator("h1")).containsText("ci-1");
    }

    @Test
    @Order(3)
    void aVerdictNamesTheFigureAndTheThresholdThatHoldTheLevel() {
        open("/node?name=db-1");
        assertThat(page.locator("#verdict"))
                .containsText("CPU is 60%. Medium begins at 50%, and ends once it settles under 45%.");

        cluster.report("db-1", 47, 30, "");

        assertThat(page.locator("#verdict"))
                .containsText("CPU is 47%. Medium begins at 50%, and ends once it settles under 45%.");
    }

    @Test
    void aPageThatHoldsStillSaysSoAndCatchesUpAfterwards() {
        open("/");
        row("web-2").locator("th").selectText();
        assertThat(page.locator("#paused")).containsText("Paused while text is selected");
        reportAndAwait("web-2", 23);
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))");
        page.waitForTimeout(500);
        Assertions.assertThat(row("web-2").textContent()).doesNotContain("23%");

        page.evaluate("getSelection().removeAllRanges()");

        assertThat(page.locator("#paused")).isHidden();
        assertThat(row("web-2")).containsText("23%");
        page.locator("#pause").click();
        assertThat(page.locator("#paused")).containsText("Paused. These figures are from");
        page.locator("#sort-name").click();
        assertThat(page.locator("th[aria-sort]")).hasText("Node");
    }

    @Test
    void aClickThatSpansARefreshStillWorks() {
        open("/");
        page.locator("#pause").click();
        reportAndAwait("web-2", 27);
        row("web-2").locator("a").hover();

        page.mouse().down();
        page.waitForResponse(page.url(), () -> page.evaluate("document.getElementById('pause').click()"));
        page.waitForTimeout(1000);
        page.mouse().up();

        assertThat(page.locator("h1")).containsText("web-2");
    }

    @Test
    void theNameAndTheSortedColumnStayInViewAtAnyWidth() {
        for (int width : List.of(1280, 800, 360)) {
            page.setViewportSize(width, 740);
            for (String path : List.of("/?sort=load", "/?sort=cpu", "/?sort=gap", "/workloads?sort=memory-gap")) {
                open(path);
                page.locator("#pause").click();
                for (String cell : List.of("tbody th", "tbody .sorted")) {
                    Assertions.assertThat(page.locator(cell).first().evaluate(IN_VIEW))
                            .as("%s of %s at %d pixels", cell, path, width)
                            .isEqualTo(true);
                }
            }
            for (String path : List.of("/", "/node?name=" + DashboardCluster.LONG_NAME, "/why?pod=" + build)) {
                open(path);
                Assertions.assertThat((int) page.evaluate("document.documentElement.scrollWidth"))
                        .as("the width of " + path)
                        .isLessThanOrEqualTo(width);
            }
        }
        open("/?sort=gap");
        screenshots("cluster");
    }

    @Test
    void theNextPageOfAListStartsAtItsTop() {
        cluster.addWaiting("shop", "waiting", 150);
        open("/decisions?text=waiting-");
        assertThat(page.locator(".pager")).containsText("1–100 of 150");

        page.locator("#next").click();

        assertThat(page.locator(".pager")).containsText("101–150 of 150");
        assertThat(page.locator(".log li").first()).isInViewport();
        assertThat(page.locator("#content")).isFocused();
    }

    @Test
    void aPodWhoseNodeOverloadedKeepsItsFirstReason() {
        cluster.addHinted("settled", "web-1");
        open("/why?pod=shop/settled");
        assertThat(page.locator("#pod")).containsText("It is on web-1");

        cluster.report("web-1", 97, 30, "");

        assertThat(page.locator("#since-then")).containsText("Advice only, as web-1 is overloaded");
        assertThat(page.locator("#placed-because")).containsText("Prefers web-1");
        screenshots("why");
    }

    @Test
    void aBareNameIsFoundInAnyNamespaceOrOffersAChoice() {
        open("/why?pod=" + build);
        assertThat(page.locator("#pod h2")).containsText("shop/" + build);

        cluster.addWaiting("shop", "twin", 1);
        cluster.addWaiting("default", "twin", 1);
        open("/why?pod=twin-0");
        assertThat(page.locator("#choices a")).hasText(new String[] {"default/twin-0", "shop/twin-0"});
        page.locator("#choices a").last().click();
        assertThat(page.locator("#pod h2")).containsText("shop/twin-0");
    }

    @Test
    void aDeletedPodShowsItsLoggedDecisionAndADaemonSetsPodNoRanking() {
        cluster.addHinted("brief", "web-2");
        open("/why?pod=brief");
        assertThat(page.locator("#pod")).containsText("It is on web-2");
        bed.kubectl().run("delete", "pod", "brief", "--namespace=shop");
        assertThat(page.locator("#pod")).containsText("no longer exists");
        assertThat(page.locator("#story")).containsText("Prefers web-2");
        assertThat(page.locator("#pod")).containsText("Loadline did not evict it");

        cluster.addHinted("brief", "ci-1");
        assertThat(page.locator("#pod")).containsText("It is on ci-1");
        assertThat(page.locator("#story li")).hasText(Pattern.compile(".*Prefers ci-1.*", Pattern.DOTALL));
        open("/decisions?text=pod/brief&node=node/web-2");
        page.locator(".log .subject a").click();
        assertThat(page.locator("#pod")).containsText("Another pod has its name now");

        open("/why?pod=" + name(cluster.deploy("DaemonSet", "logs", "web-2", "")));
        assertThat(page.locator("#pod")).containsText("It is never hinted or moved");
        assertThat(page.locator("#ranking, #ruled-out")).hasCount(0);
    }

    @Test
    void aBreachsLinkGivesItsFiguresAndWhatWasDone() {
        Pod pod = cluster.deploy("Deployment", "leaky", "db-1", "");
        cluster.breach(pod);
        open("/decisions?kind=breach&node=db-1");

        page.locator(".log .subject a").click();

        assertThat(page.locator("#pod")).containsText("uses 300 MiB and is allowed 200 MiB");
        assertThat(page.locator("#story")).containsText("no eviction has been tried");
    }

    @Test
    void aMoveIsListedAndLeadsToItsPodAndItsNode() {
        cluster.overloadWithMovablePods();
        open("/decisions?node=mover");
        page.locator("[name=kind]").selectOption("move");
        Locator move = page.locator(".log li:has(.kind.move):has(.dry-run)").first();
        assertThat(move).containsText(Pattern.compile("not applied.*mover.*spare"));

        move.locator(".subject a").click();

        assertThat(page.locator("#movable"))
                .containsText(
                        Pattern.compile("mover is overloaded, at 95% CPU.*It is to move: .*Moves are only reported"));
        assertThat(page.locator("#story")).containsText("Would move");
        screenshots("move");
        open("/decisions?node=spare&kind=move&applied=no");
        assertThat(page.locator(".log li").first()).containsText("Would move");
        open("/node?name=mover");
        assertThat(page.locator("#moves")).containsText("spare");
        open("/why?pod=" + build);
        assertThat(page.locator("#movable")).containsText(Pattern.compile("It cannot be moved: .*not opted in"));
    }

    @Test
    void aNodeUnderADryRunPolicyIsMarkedEverywhere() {
        open("/");
        assertThat(row("trial")).containsText("dry run");
        assertThat(row("web-2")).not().containsText("dry run");
        assertThat(page.locator("#map a[href$=trial]")).hasCSS("outline-style", "dashed");
        assertThat(page.locator("#map a[href$=web-2]")).hasCSS("outline-style", "none");

        row("trial").locator("a").click();

        assertThat(page.locator("#dry-run")).containsText("Under the policy trial");
    }

    @Test
    void anAddressWithAClosingSlashGivesTheStyledPage() {
        for (String path : List.of("/decisions/", "/workloads/", "/why/?pod=" + build, "/node/?name=ci-1")) {
            open(path);
            assertThat(page.locator("header")).hasCSS("display", "flex");
            assertThat(page.locator("body[data-ready] h1")).not().containsText("No such");
        }
    }

    @Test
    void aHintUnderADryRunStaysMarkedAndIsListedOnce() {
        bed.apply(
                "---\n{apiVersion: v1, kind: Pod, metadata: {name: tried, namespace: shop, labels: {loadline.dev/hints: enabled}},"
                        + " spec: {nodeSelector: {kubernetes.io/hostname: trial}, containers: [{name: app, image: none}]}}");
        open("/why?pod=pod/tried");
        assertThat(page.locator("#ranking .dry-run")).hasCount(1);
        assertThat(page.locator("#pod .dry-run")).hasText("not applied");

        cluster.report("trial", 97, 30, "");
        assertThat(page.locator("#movable")).containsText("trial is overloaded");
        assertThat(page.locator("#pod .dry-run")).hasText("not applied");
        assertThat(page.locator("#story li:has-text('Dry run, so not applied')"))
                .hasCount(1);
    }

    @Test
    void aPendingPodNamesTheLabelThatNoNodeHas() {
        bed.apply(
                "---\n{apiVersion: v1, kind: Pod, metadata: {name: picky, namespace: shop, labels: {loadline.dev/hints: enabled}},"
                        + " spec: {nodeSelector: {disk: nvme}, containers: [{name: app, image: none}]}}");

        open("/why?pod=picky");

        assertThat(page.locator("#pod")).containsText(Pattern.compile("Reason.*no node has the label disk=nvme"));
    }

    @Test
    void aWorkloadOnManyNodesHasAPageAndItsPodsMakeOnePartOfAGap() {
        cluster.spread("wide", 9, 15);
        page.setViewportSize(390, 800);
        for (String pasted : List.of("deployment-wide", "shop/wide", "pod/wide-")) {
            open("/workloads?name=" + pasted);
            assertThat(page.locator("#workloads tbody th")).hasText(new String[] {"shop/Deployment/wide"});
        }
        page.locator("#pause").click();
        for (Locator link : page.locator("#workloads a").all()) {
            link.focus();
            Assertions.assertThat(link.evaluate(ON_TOP)).as(link.textContent()).isEqualTo(true);
        }
        page.locator("a:text-is('and 5 more')").click();
        assertThat(page.locator("#nodes a")).hasCount(9);
        screenshots("workload");

        cluster.report("wide-0", 50, 30, """

    podUsage: {cpu: 3700m, memory: 1Gi}
    workloads: [{namespace: shop, name: Deployment/wide, pods: 7, cpu: 500m, memory: 10Mi}]
    """);
        open("/node?name=wide-0");
        assertThat(page.locator("#cpu-gap .figure")).hasText("+2 cores");
        assertThat(page.locator("#cpu-gap li b")).hasText(new String[] {"+2.8 cores", "+0.3 cores", "−1.1 cores"});
        assertThat(page.locator("#cpu-gap li").first()).containsText("7 pods of shop/Deployment/wide");
    }

    @Test
    void theCountOfTaintedNodesSaysWhoseTaintItIs() {
        open("/");

        assertThat(page.locator("option[value=tainted]")).hasText("tainted by Loadline");
    }

    @Test
    @Order(LATE)
    void anEvictionIsListedOnTheLeaderAndOnAStandby() {
        Pod pod = cluster.deploy("Deployment", "hog", "strict", "");
        cluster.addReplica("hog");
        cluster.breach(pod);
        open("/decisions?kind=eviction");
        assertThat(page.locator(".log")).containsText("Evicted for ExceededShareSize");
        page.locator(".log .subject a").first().click();
        assertThat(page.locator("#pod")).containsText("no longer exists");
        assertThat(page.locator("#story")).containsText("300Mi of resident memory, over its share of 200Mi");
        assertThat(page.locator("#story")).not().containsText("no eviction has been tried");
        assertThat(page.locator("#pod")).containsText("Loadline evicted it");
        open("/decisions");
        screenshots("decisions");

        try (var standby = bed.startOperator()) {
            page.navigate(Loopback.url(standby.dashboardPort()) + "/decisions?kind=eviction");
            assertThat(page.locator("#replica")).hasText("Standby replica");
            assertThat(page.locator(".log .subject").first()).hasText("shop/" + name(pod));
            page.navigate(Loopback.url(standby.dashboardPort()) + "/workloads");
            assertThat(page.locator("#workloads tr:has-text('Deployment/build')"))
                    .containsText("+3.5 cores");
        }
    }

    @Test
    @Order(LATE + 1)
    void aPageLeftOpenAcrossARestartIntoObserveModeCarriesOn() {
        var portForward = bed.own(new TcpBalancer());
        portForward.routeTo(() -> List.of(operator.dashboardPort()));
        page.navigate(Loopback.url(portForward.port()) + "/node?name=db-1");
        assertThat(page.locator("figure:has(canvas)")).hasCount(2);

        operator.process().terminate();
        assertThat(page.locator("#lost")).containsText("Lost the operator");
        bed.install("guards.allowEviction=false", "mode=observe");
        operator = bed.startOperator();
        portForward.routeTo(() -> List.of(operator.dashboardPort()));
        cluster.report("db-1", 83, 30, "");

        assertThat(page.locator("#notices")).containsText("Observe mode");
        assertThat(page.locator("#lost")).isHidden();
        assertThat(page.locator(".u-legend").first()).containsText("83%");

        Pod pod = cluster.deploy("Deployment", "spared", "strict", "");
        cluster.breach(pod);
        open("/why?pod=" + name(pod));
        assertThat(page.locator("#story li:has(.kind.eviction)"))
                .containsText(Pattern.compile("not applied.*dry run.*guards.allowEviction=true.*last Ready pod"));
        assertThat(page.locator("#pod h2")).containsText("running");
    }

    private void open(String path) {
        page.navigate(Loopback.url(operator.dashboardPort()) + path);
    }

    private Locator row(String node) {
        return page.locator("#nodes tr:has(th:has(a:text-is('" + node + "')))");
    }

    private static String name(Pod pod) {
        return pod.getMetadata().getName();
    }

    /** Returns once the operator would serve the new figure. */
    private void reportAndAwait(String node, int cpuPercent) {
        cluster.report(node, cpuPercent, 30, "");
        Wait.patiently("the sample")
                .until(() -> Loopback.get(operator.dashboardPort(), "/api/v1/nodes/" + node)
                        .body()
                        .contains("\"usedPercent\":" + cpuPercent));
    }

    /** Leaves them beside the cluster's logs, at a phone's width and a desktop's. */
    private void screenshots(String name) {
        for (int width : List.of(360, 1280)) {
            page.setViewportSize(width, 900);
            page.screenshot(new Page.ScreenshotOptions()
                    .setFullPage(true)
                    .setPath(bed.dir().resolve(name + "-" + width + ".png")));
        }
    }
}
