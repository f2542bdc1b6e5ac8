package dev.loadline.agent.compute;

import static dev.loadline.agent.FakeHost.CGROUPS;
import static dev.loadline.agent.FakeHost.CID;
import static dev.loadline.agent.FakeHost.CONTAINER;
import static dev.loadline.agent.FakeHost.GIB;
import static dev.loadline.agent.FakeHost.OTHER_CID;
import static dev.loadline.agent.FakeHost.POD;
import static dev.loadline.agent.FakeHost.UID;
import static dev.loadline.agent.FakeHost.U_ID;
import static dev.loadline.agent.FakeHost.onlyContainer;
import static dev.loadline.agent.FakeHost.running;
import static dev.loadline.agent.FakeHost.web;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.loadline.agent.FakeHost;
import dev.loadline.agent.HostTest;
import dev.loadline.agent.model.ContainerLoad;
import dev.loadline.agent.model.PodStats;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ways in which other monitors have misread a container, each with the right value. */
class ContainerFiguresTest extends HostTest {

    @Test
    void aRestartedContainerHasNoRateEvenIfItsCounterPassedTheOldOne() {
        host.pod(2_000_000, 1).listed(web("", running(CID))).read();
        host.remove(CONTAINER).cgroup(POD + OTHER_CID + "/", 5_000_000, 1).listed(web("", running(OTHER_CID)));

        var containers = host.readAfter(15).pods().get(0).containers();

        assertThat(containers)
                .extracting(
                        PodStats.Container::id,
                        container -> container.cpu().usedCores(),
                        container -> container.cpu().usageSeconds())
                .containsExactly(tuple(OTHER_CID, null, 5.0), tuple(CID, null, 2.0));
    }

    @Test
    void aCounterThatFallsGivesNoRate() {
        host.pod(9_000_000, 1).read();

        assertThat(host.pod(1_000_000, 1).container().cpu().usedCores()).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "9223372036854771712",
                "9223372036854759424",
                "9223372036854710272",
                "9223372036854775807",
                "18446744073709551615"
            })
    void everySpellingOfUnlimitedOnV1IsNoLimit(String limit) {
        var container = host.v1("memory", "memory.limit_in_bytes", limit)
                .v1("cpu", "cpu.cfs_quota_us", "-1")
                .v1("cpu", "cpu.cfs_period_us", "100000")
                .container();

        assertThat(container.memory().limitBytes()).isNull();
        assertThat(container.cpu().limitCores()).isNull();
    }

    @Test
    void maxOnV2IsNoLimitAndNoWarning() {
        var snapshot = host.healthy()
                .pod(1, 1)
                .file(CONTAINER + "memory.max", "max")
                .file(CONTAINER + "cpu.max", "max 100000")
                .read();

        assertThat(onlyContainer(snapshot).memory().limitBytes()).isNull();
        assertThat(onlyContainer(snapshot).cpu().limitCores()).isNull();
        assertThat(snapshot.warnings()).isEmpty();
    }

    @Test
    void withoutSwapAccountingSwapIsUnknownAndMemoryIsStillRead() {
        var memory = host.v1("memory", "memory.usage_in_bytes", "104857600")
                .v1("memory", "memory.stat", "total_rss 1")
                .container()
                .memory();

        assertThat(memory.usageBytes()).isEqualTo(104_857_600);
        assertThat(memory.swapBytes()).isNull();
    }

    @Test
    void memswIsMemoryAndSwapTogether() {
        host.v1("memory", "memory.usage_in_bytes", "104857600")
                .v1("memory", "memory.memsw.usage_in_bytes", "125829120");
        host.v1("memory", "memory.limit_in_bytes", "209715200")
                .v1("memory", "memory.memsw.limit_in_bytes", "9223372036854771712");

        var memory = host.container().memory();

        assertThat(memory.swapBytes()).isEqualTo(20_971_520);
        assertThat(memory.swapLimitBytes()).isNull();
    }

    @Test
    void withoutTheCpuControllerUsageIsKnownAndThrottlingIsNot() {
        var cpu = host.pod(1, 1)
                .file(CONTAINER + "cpu.stat", "usage_usec 9000000 | user_usec 6000000 | system_usec 3000000")
                .container()
                .cpu();

        assertThat(List.of(cpu.usageSeconds(), cpu.userSeconds(), cpu.systemSeconds()))
                .containsExactly(9.0, 6.0, 3.0);
        assertThat(Arrays.asList(cpu.periods(), cpu.throttledSeconds(), cpu.limitCores()))
                .containsOnlyNulls();
    }

    @Test
    void withNoPeriodsInTheIntervalThereIsNoThrottledShare() {
        host.pod(1, 1)
                .file(CONTAINER + "cpu.stat", "usage_usec 1 | nr_periods 7 | nr_throttled 1")
                .read();

        assertThat(host.container().cpu().throttledPercent()).isNull();
    }

    @Test
    void v1AndV2GiveTheSameFigures(@TempDir Path other) {
        try (var v1 = new FakeHost(other)) {
            v1.v1("cpu,cpuacct", "cpuacct.usage", "1000000000")
                    .v1("cpu,cpuacct", "cpu.stat", "nr_periods 0 | nr_throttled 0 | throttled_time 0");
            v1.v1("cpu,cpuacct", "cpu.cfs_quota_us", "50000")
                    .v1("cpu,cpuacct", "cpu.cfs_period_us", "100000")
                    .v1("memory", "memory.usage_in_bytes", "900");
            v1.v1("memory", "memory.limit_in_bytes", "4096")
                    .v1("memory", "memory.memsw.limit_in_bytes", "12288")
                    .v1("memory", "memory.oom_control", "oom_kill_disable 0 | under_oom 0 | oom_kill 2");
            v1.v1(
                            "memory",
                            "memory.stat",
                            "rss 1 | pgmajfault 1 | total_cache 400 | total_rss 500 | total_swap 64 | total_pgmajfault 7 | total_inactive_file 300")
                    .read();
            v1.v1("cpu,cpuacct", "cpuacct.usage", "11000000000")
                    .v1("cpu,cpuacct", "cpuacct.stat", "user 700 | system 400")
                    .v1("cpu,cpuacct", "cpu.stat", "nr_periods 200 | nr_throttled 50 | throttled_time 2500000000");
            host.pod(1, 900)
                    .file(CONTAINER + "cpu.stat", "usage_usec 1000000 | nr_periods 0 | nr_throttled 0")
                    .file(CONTAINER + "cpu.max", "50000 100000");
            host.file(CONTAINER + "memory.max", "4096")
                    .file(CONTAINER + "memory.swap.max", "8192")
                    .file(CONTAINER + "memory.swap.current", "64")
                    .file(CONTAINER + "memory.events", "oom 5 | oom_kill 2");
            host.file(CONTAINER + "memory.stat", "anon 500 | file 400 | anon_thp 9 | inactive_file 300 | pgmajfault 7")
                    .read();
            host.file(
                    CONTAINER + "cpu.stat",
                    "usage_usec 11000000 | user_usec 7000000 | system_usec 4000000 | nr_periods 200 | nr_throttled 50 | throttled_usec 2500000");

            assertThat(List.of(onlyContainer(v1.readAfter(20)), onlyContainer(host.readAfter(20))))
                    .allSatisfy(container -> {
                        assertThat(container.cpu())
                                .isEqualTo(new PodStats.Cpu(
                                        0.5, 50.0, null, 11.0, 7.0, 4.0, null, null, 0.5, null, 200L, 50L, 2.5, 25.0));
                        assertThat(container.memory())
                                .isEqualTo(new PodStats.Memory(
                                        900L, 600L, 500L, 400L, 64L, 7L, 2L, null, 4096L, 8192L, null));
                    });
        }
    }

    @Test
    void aWorkingSetIsNeverNegative() {
        assertThat(host.pod(1, 4_096_000)
                        .file(CONTAINER + "memory.stat", "inactive_file 4198400")
                        .container()
                        .memory()
                        .workingSetBytes())
                .isZero();
    }

    @Test
    void onV1TheWorkingSetTakesInChildCgroups() {
        host.v1("memory", "memory.usage_in_bytes", "100000000")
                .v1("memory", "memory.stat", "inactive_file 0 | total_inactive_file 30000000");

        assertThat(host.container().memory().workingSetBytes()).isEqualTo(70_000_000);
    }

    @Test
    void aCgroupThatVanishesBetweenTwoOfItsFilesIsDroppedQuietly() {
        host.healthy()
                .pod(1, 1)
                .cgroup(POD + OTHER_CID + "/", 1, 1)
                .failing(CONTAINER + "memory.stat", "No such device");

        var snapshot = host.read();

        assertThat(onlyContainer(snapshot).id()).isEqualTo(OTHER_CID);
        assertThat(snapshot.warnings()).isEmpty();
    }

    @Test
    void aStaticPodIsFoundByItsHash() {
        String hash = "0123456789abcdef0123456789abcdef";
        host.v2()
                .cgroup(
                        CGROUPS + "kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod" + hash + ".slice/",
                        1,
                        1);
        host.listed("{'metadata':{'uid':'" + UID + "','name':'etcd','annotations':{'kubernetes.io/config.hash':'" + hash
                + "'}}}");

        assertThat(host.read().pods()).extracting(PodStats::uid, PodStats::name).containsExactly(tuple(UID, "etcd"));
        assertThat(host.sample().pods()).hasSize(1);
    }

    @Test
    void aContainersIdJoinsItToItsPodWhateverTheCgroupsUid() {
        String pod = CGROUPS + "kubepods/pod" + "f".repeat(32) + "/";

        assertThat(host.v2()
                        .cgroup(pod, 1, 1)
                        .cgroup(pod + CID + "/", 1, 1)
                        .listed(web("", running(CID)))
                        .read()
                        .pods())
                .extracting(PodStats::name)
                .containsExactly("web");
    }

    @Test
    void conmonIsNotTheContainerAndLevelsAreNotSummed() {
        host.v2()
                .cgroup(POD, 1, 105_906_176)
                .cgroup(POD + "crio-" + CID + ".scope/", 1, 104_857_600)
                .cgroup(POD + "crio-conmon-" + CID + ".scope/", 1, 1_048_576);

        var snapshot = host.read();

        assertThat(onlyContainer(snapshot).memory().usageBytes()).isEqualTo(104_857_600);
        assertThat(snapshot.pods().get(0).memory().usageBytes()).isEqualTo(105_906_176);
    }

    @Test
    void crunsChildCgroupIsPartOfTheContainerAndHoldsItsLimits() {
        host.pod(8_000_000, 1)
                .file(CONTAINER + "cgroup.procs", "")
                .file(CONTAINER + "memory.max", "max")
                .file(CONTAINER + "cpu.max", "20000 100000");
        host.cgroup(CONTAINER + "container/", 8_000_000, 1)
                .file(CONTAINER + "container/memory.max", "4096")
                .file(CONTAINER + "container/cpu.max", "50000 100000");

        var container = host.container();

        assertThat(container.cpu().usageSeconds()).isEqualTo(8);
        assertThat(container.cpu().limitCores()).isEqualTo(0.2);
        assertThat(container.memory().limitBytes()).isEqualTo(4096);
    }

    @ParameterizedTest
    @ValueSource(longs = {39, 100})
    void theRequestComesFromThePodAndNotFromTheWeight(long weight) {
        var cpu = host.pod(1, 1)
                .file(CONTAINER + "cpu.weight", "" + weight)
                .listed(web("'requests':{'cpu':'1'}", running(CID)))
                .container()
                .cpu();

        assertThat(cpu.requestCores()).isEqualTo(1);
        assertThat(cpu.weight()).isEqualTo(weight);
    }

    @Test
    void aKillStaysWithThePodWhenTheContainersCgroupIsGone() {
        host.pod(1, 1)
                .file(POD + "memory.events", "oom 3 | oom_kill 1")
                .file(CONTAINER + "memory.events", "oom 0 | oom_kill 0");

        assertThat(host.read().pods().get(0).memory().oomKills()).isEqualTo(1);
    }

    @Test
    void onV1APodsKillsAreItsContainers() {
        host.v1("memory", "memory.oom_control", "oom_kill 2").v1("memory", "../memory.oom_control", "oom_kill 0");

        assertThat(host.read().pods().get(0).memory().oomKills()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSandboxedPodsContainerIsUnknownAndNotZero(boolean hasEmptyCgroup) {
        host.v2()
                .cgroup(POD, 60_000_000, 1)
                .cgroup(POD + OTHER_CID + "/", 60_000_000, 1)
                .listed(web("", running(CID)));
        if (hasEmptyCgroup) {
            host.cgroup(CONTAINER, 0, 0);
        }
        host.read();

        var snapshot = host.read();

        assertThat(snapshot.pods().get(0).cpu().usageSeconds()).isEqualTo(60);
        var app = onlyContainer(snapshot);
        assertThat(app.name()).isEqualTo("app");
        assertThat(Arrays.asList(
                        app.cpu().usageSeconds(),
                        app.cpu().usedCores(),
                        app.memory().workingSetBytes()))
                .containsOnlyNulls();
    }

    @Test
    void aContainerOutsideItsPodsCgroupIsAddedToThePod() {
        String outside = CGROUPS + "system.slice/containerd.service/kubepods-burstable-pod" + U_ID
                + ".slice:cri-containerd:" + CID + "/";
        host.v2()
                .cgroup(
                        CGROUPS + "kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod" + U_ID + ".slice/",
                        0,
                        0)
                .cgroup(outside, 1_000_000, 700)
                .read();

        var pod = host.cgroup(outside, 1_500_000, 700).read().pods().get(0);

        assertThat(pod.containers()).extracting(PodStats.Container::id).containsExactly(CID);
        assertThat(pod.cpu().usedCores()).isEqualTo(0.5);
        assertThat(pod.memory().workingSetBytes()).isEqualTo(700);
    }

    @ParameterizedTest
    @CsvSource({
        // The container's resources, the kubelet's swap limit, the policy's reserve, the entitlement in GiB
        "'''limits'':{''memory'':''8Gi''}', max, , 4",
        "'''requests'':{''memory'':''2Gi''}', max, , 1",
        "'''requests'':{''memory'':''2Gi''}', 3221225472, , 3",
        "'''limits'':{''memory'':''8Gi''}', max, 9663676416, 2",
        "'''limits'':{''memory'':''8Gi''}', max, 99999999999, 0",
        "'', 3221225472, , "
    })
    void swapIsSharedOutAsMemoryIs(String resources, String swapLimit, Long reserve, Long gibibytes) {
        host.healthy()
                .pod(1, 1)
                .file(CONTAINER + "memory.swap.max", swapLimit)
                .listed(web(resources, running(CID)))
                .overriding(null, reserve);

        assertThat(host.container().memory().swapEntitlementBytes())
                .isEqualTo(gibibytes == null ? null : gibibytes * GIB);
    }

    @Test
    void withLittleSwapTheReserveIsAQuarterOfIt() {
        host.pod(1, 1)
                .file("proc/meminfo", "MemTotal: 4194304 kB | SwapTotal: 2097152 kB | SwapFree: 0 kB")
                .file(CONTAINER + "memory.max", "" + 2 * GIB);

        assertThat(host.container().memory().swapEntitlementBytes()).isEqualTo(3 * GIB / 4);
    }

    @Test
    void aPodIsAsThrottledAsItsWorstContainer() {
        host.pod(1, 1)
                .file(CONTAINER + "cpu.stat", "usage_usec 1 | nr_periods 0 | nr_throttled 0")
                .read();
        host.file(CONTAINER + "cpu.stat", "usage_usec 2 | nr_periods 10 | nr_throttled 9")
                .read();

        assertThat(host.sample().pods().get(0).throttledPercent()).isEqualTo(90);
    }

    @Test
    void theGuardsGetAPodLevelRequestInPlaceOfTheContainers() {
        String pod = web("'requests':{'memory':'100Mi'}", running(CID));

        host.pod(1, 1L << 30)
                .listed(pod.replace("'spec':{", "'spec':{'resources':{'requests':{'memory':'4Gi'}},"))
                .read();

        assertThat(host.sample().pods().get(0).containers())
                .extracting(ContainerLoad::requestBytes, ContainerLoad::rssBytes)
                .containsExactly(tuple(4L << 30, 1L << 30));
    }

    @Test
    void aPodRequestsWhatTheSchedulerReservesForIt() {
        String asks = "{'name':'%s','resources':{'requests':{'cpu':'%s'}}%s}";
        host.listed("{'metadata':{'uid':'u'},'spec':{'overhead':{'cpu':'250m'},'initContainers':["
                + asks.formatted("sidecar", "1", ",'restartPolicy':'Always'") + "," + asks.formatted("migrate", "4", "")
                + "],'containers':[" + asks.formatted("app", "2", "") + ",{'name':'idle'}]}}");

        assertThat(host.read().views().requested().cpuCores()).isEqualTo(5.25);
    }
}
