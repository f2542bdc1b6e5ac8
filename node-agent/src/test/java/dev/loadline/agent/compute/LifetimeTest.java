package dev.loadline.agent.compute;

import static dev.loadline.agent.FakeHost.CGROUPS;
import static dev.loadline.agent.FakeHost.CID;
import static dev.loadline.agent.FakeHost.CONTAINER;
import static dev.loadline.agent.FakeHost.OTHER_CID;
import static dev.loadline.agent.FakeHost.POD;
import static dev.loadline.agent.FakeHost.START;
import static dev.loadline.agent.FakeHost.onlyContainer;
import static dev.loadline.agent.FakeHost.running;
import static dev.loadline.agent.FakeHost.web;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.loadline.agent.HostTest;
import dev.loadline.agent.model.ContainerUse;
import dev.loadline.agent.model.PodLoad;
import dev.loadline.agent.model.PodStage;
import dev.loadline.agent.model.PodStats;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LifetimeTest extends HostTest {

    @Test
    void aLifeHasItsTimesAndSaysFromWhenItsFiguresCount() {
        host.listed(web("", running(CID))).pod(1_000_000, 100).read();
        host.pod(2_000_000, 200).read();

        var life = host.pod(5_000_000, 600).container().lifetime();

        assertThat(life.startedAt()).isEqualTo(START.minusSeconds(60));
        assertThat(life.countedFrom()).isEqualTo(START);
        assertThat(life.launchSeconds()).isEqualTo(60);
        assertThat(life.prepareSeconds()).isEqualTo(45);
        assertThat(life.samples()).isEqualTo(3);
        assertThat(List.of(
                        life.cpuCores().min(),
                        life.cpuCores().max(),
                        life.cpuCores().mean(),
                        life.cpuCores().stdDev()))
                .containsExactly(1.0, 3.0, 2.0, 1.0);
        assertThat(life.workingSetBytes().mean()).isEqualTo(300);
    }

    @Test
    void aFinishedContainerKeepsItsFiguresForTenMinutesAndGetsItsExitCodeLate() {
        host.listed(web("", running(CID))).pod(1_000_000, 100).read();
        host.pod(3_000_000, 100).read();
        host.remove(POD).read();
        host.listed(web("", exited(CID, 137, "OOMKilled", START.plusSeconds(2))))
                .read();

        var finished = onlyContainer(host.listed().readAfter(598));

        assertThat(finished.name()).isEqualTo("app");
        assertThat(finished.cpu().usageSeconds()).isEqualTo(3);
        assertThat(finished.cpu().usedCores()).isNull();
        assertThat(finished.memory().oomKills()).isEqualTo(1);
        assertThat(finished.lifetime().exitCode()).isEqualTo(137);
        assertThat(finished.lifetime().finishedAt()).isEqualTo(START.plusSeconds(2));
        assertThat(finished.lifetime().cpuCores().max()).isEqualTo(2);
        assertThat(host.sample().pods()).isEmpty();
        assertThat(host.read().pods()).isEmpty();
    }

    @Test
    void aJobTooShortForAnySampleIsShownOnceAndDoesNotComeBack() {
        String job = web("", exited(CID, 0, "Completed", START));

        assertThat(host.v2().listed(job).container().lifetime().samples()).isZero();
        assertThat(host.readAfter(600).pods()).isEmpty();
        assertThat(host.listed(job).read().pods()).isEmpty();
    }

    @Test
    void aContainerWhoseCgroupLingersIsFinishedOnce() {
        host.listed(web("", running(CID))).pod(1, 1).read();
        host.listed(web("", exited(CID, 1, "Error", START))).read();

        assertThat(host.container().lifetime())
                .extracting(PodStats.Lifetime::exitCode, PodStats.Lifetime::samples)
                .containsExactly(1, 1L);
    }

    @Test
    void aRestartBeginsANewLife() {
        host.listed(web("", running(CID))).pod(1, 900).read();
        host.remove(CONTAINER).cgroup(POD + OTHER_CID + "/", 1, 100);
        host.listed(web(
                "",
                running(OTHER_CID) + ",'restartCount':1,'lastState':{'terminated':{'containerID':'containerd://" + CID
                        + "','exitCode':2}}"));

        assertThat(host.read().pods().get(0).containers())
                .extracting(PodStats.Container::lifetime)
                .extracting(
                        life -> life.workingSetBytes().max(),
                        PodStats.Lifetime::exitCode,
                        PodStats.Lifetime::launchSeconds)
                .containsExactly(tuple(100.0, null, null), tuple(900.0, 2, null));
    }

    @Test
    void onlyTheNewest500FinishedContainersAreKept() {
        host.v2()
                .listed(IntStream.range(0, 520)
                        .mapToObj(number ->
                                web("", exited("%064d".formatted(number), 0, "Completed", START.minusSeconds(number))))
                        .toArray(String[]::new));

        assertThat(host.read().pods().get(0).containers())
                .extracting(container -> Integer.parseInt(container.id()))
                .hasSize(500)
                .allMatch(number -> number < 500);
    }

    @Test
    void theSandboxIsNotAContainer() {
        host.pod(1, 1).cgroup(POD + OTHER_CID + "/", 1, 1).listed(web("", running(CID)));

        assertThat(host.container().id()).isEqualTo(CID);
        assertThat(onlyContainer(host.readAfter(30)).id()).isEqualTo(CID);
    }

    @Test
    void aContainerThatItsStatusListsLateIsMeasuredFromThen() {
        host.pod(1, 1).listed(web("", "'state':{'waiting':{}}")).tick();
        IntStream.range(0, 30).forEach(second -> host.tick());
        host.listed(web("", running(CID))).tick();

        var container = onlyContainer(host.pod(1_000_001, 1).tick());

        assertThat(container.cpu().usedCores()).isEqualTo(1);
        assertThat(container.lifetime().finishedAt()).isNull();
    }

    @Test
    void aNewPodIsFoundAtTheNextSampleWithoutAWalkOfTheTree() {
        host.pod(1, 1).cgroup(CGROUPS + "system.slice/cron.service/", 1, 1).tick();
        host.cgroup(CGROUPS + "kubepods/besteffort/pod" + "c".repeat(32) + "/", 1, 1);

        assertThat(host.tick().pods()).hasSize(2);
        assertThat(host.directoriesListed()).noneMatch(directory -> directory.contains("system.slice"));
    }

    @Test
    void onAFullNodeEveryPodsSlowFilesAreReadWithin45Samples() {
        List<String> pods = IntStream.range(0, 100)
                .mapToObj(number -> CGROUPS + "kubepods/pod%032d/".formatted(number))
                .toList();
        pods.forEach(pod -> host.v2().cgroup(pod, 1, 1000));
        host.tick();
        pods.forEach(pod -> host.file(pod + "memory.swap.current", "4096"));
        IntStream.range(0, 44).forEach(second -> host.tick());

        assertThat(host.tick().pods())
                .hasSize(100)
                .allMatch(pod -> Long.valueOf(4096).equals(pod.memory().swapBytes()));
    }

    @Test
    void aBurstOfPageCacheIsNotMistakenForWorkingSetBetweenSlowReads() {
        List<String> pods = IntStream.range(0, 30)
                .mapToObj(number -> CGROUPS + "kubepods/pod%032d/".formatted(number))
                .toList();
        pods.forEach(pod -> host.v2().cgroup(pod, 1, 1000));
        host.tick();
        pods.forEach(pod -> host.file(pod + "memory.current", "9000").file(pod + "memory.stat", "inactive_file 8000"));

        assertThat(host.tick().pods()).hasSize(30).allMatch(pod -> pod.memory().workingSetBytes() == 1000);
    }

    @Test
    void onACrowdedNodePodsAreReadEachSecondAndLastingContainersAtLeastEveryFive() {
        IntStream.range(0, 60).forEach(number -> host.cgroup(CGROUPS + "kubepods/pod%032d/".formatted(number), 1, 1));
        host.listed(web("", running(CID)));
        PodStats web = null;
        for (int second = 1; second <= 41; second++) {
            web = host.pod(second * 500_000L, 1).tick().pods().get(0);
            assertThat(web.cpu().usageSeconds()).isEqualTo(second / 2.0);
            assertThat(web.containers().get(0).cpu().usageSeconds())
                    .isBetween((second <= 10 ? second : second - 4) / 2.0, second / 2.0);
        }

        var life = web.containers().get(0).lifetime();
        assertThat(life.samples()).isBetween(17L, 20L);
        assertThat(List.of(life.cpuCores().min(), life.cpuCores().max())).containsOnly(0.5);
    }

    @Test
    void onACrowdedNodeASpikeOfMemoryIsSeenInItsContainerAtOnce() {
        IntStream.range(0, 60).forEach(number -> host.cgroup(CGROUPS + "kubepods/pod%032d/".formatted(number), 1, 1));
        host.listed(web("", running(CID)));
        for (int second = 1; second <= 40; second++) {
            long bytes = second % 7 == 0 ? 900 << 20 : 100 << 20;
            host.pod(second * 500_000L, bytes).tick();
            if (second % 7 == 0) {
                assertThat(host.sample().pods().stream().flatMap(pod -> pod.uses().stream()))
                        .extracting(ContainerUse::peakBytes)
                        .containsExactly(bytes);
            }
        }
    }

    @Test
    void aContainerInBackOffGivesNoSampleAndItsPodIsDown() {
        host.listed(web("", running(CID))).pod(1_000_000, 2000).read();
        host.remove(CONTAINER)
                .listed(web(
                        "",
                        "'state':{'waiting':{}},'lastState':{'terminated':{'exitCode':137,'containerID':'cri-o://%s'}}"
                                .formatted(CID)))
                .read();

        assertThat(host.sample().pods())
                .extracting(PodLoad::stage, PodLoad::uses)
                .containsExactly(tuple(PodStage.DOWN, List.of()));
    }

    private static String exited(String id, int code, String reason, Instant at) {
        return "'containerID':'cri-o://%s','state':{'terminated':{'exitCode':%d,'reason':'%s','finishedAt':'%s'}}"
                .formatted(id, code, reason, at);
    }
}
