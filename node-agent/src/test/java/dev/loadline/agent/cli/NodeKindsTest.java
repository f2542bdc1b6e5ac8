package dev.loadline.agent.cli;

import static dev.loadline.agent.FakeHost.CGROUPS;
import static dev.loadline.agent.FakeHost.CID;
import static dev.loadline.agent.FakeHost.GIB;
import static dev.loadline.agent.FakeHost.OTHER_CID;
import static dev.loadline.agent.FakeHost.POD;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.agent.FakeHost;
import dev.loadline.agent.model.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Kinds of node on which the plain reading of /proc is wrong, each through {@code replay}. */
class NodeKindsTest {
    @TempDir
    Path dir;

    private FakeHost before;
    private FakeHost after;

    /** Ten seconds in which the machine, of eight cores and 32 GiB, is 90% busy and a quarter full. */
    @BeforeEach
    void writeTwoRoots() {
        before = new FakeHost(dir.resolve("before")).healthy();
        after = new FakeHost(dir.resolve("after")).healthy().cpuTicks(1000, 200).file("proc/uptime", "110.00 50.00");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Hugetlb: 58720256 kB", "HugePages_Total: 56 | Hugepagesize: 1048576 kB"})
    void aHugePagePoolIsNeitherUsedNorOnOffer(String pool) throws IOException {
        both(host -> host.file("proc/meminfo", meminfo(64, 6) + pool));

        assertThat(figures("/host/memory/percent", "/host/memory/totalBytes", "/views/hostUsage/memoryBytes"))
                .containsExactly(25.0, 64.0 * GIB, 2.0 * GIB);
    }

    @Test
    void aPoolThatCannotBePartOfTheTotalIsTheMachinesBesideAFakedTotal() throws IOException {
        both(host -> host.file("proc/meminfo", meminfo(4, 3) + "Hugetlb: 58720256 kB"));

        assertThat(figures("/host/memory/percent")).containsExactly(25.0);
    }

    @Test
    void aContainerOnV2IsItsOwnUseAgainstItsOwnLimits() throws IOException {
        containerOnV2("200000 100000", "" + 4 * GIB);
        before.file(CGROUPS + "cpu.pressure", "some avg10=0.00 total=0");
        after.file(CGROUPS + "cpu.pressure", "some avg10=0.00 total=700000")
                .file(CGROUPS + "memory.swap.current", "4096")
                .file(CGROUPS + "memory.swap.max", "" + GIB);

        assertThat(sizesAndPercents()).containsExactly(2.0, 25.0, 4.0 * GIB, 50.0);
        assertThat(figures(
                        "/host/cpu/usedCores",
                        "/host/cpu/totalMHz",
                        "/host/cpu/usedMHz",
                        "/host/pressure/cpu/somePercent",
                        "/host/swap/totalBytes",
                        "/host/swap/usedBytes"))
                .containsExactly(0.5, 5000.0, 1250.0, 7.0, 1.0 * GIB, 4096.0);
        assertThat(warnings()).isEmpty();
    }

    @Test
    void aContainerWithNoLimitsIsSetAgainstTheMachineAndNeverAgainstKubepods() throws IOException {
        containerOnV2("max 100000", "max");
        both(host -> host.file(CGROUPS + "kubepods/memory.max", "" + 3 * GIB)
                .file(CGROUPS + "kubepods/cpu.max", "100000 100000")
                .file(CGROUPS + "cpuset.cpus.effective", "0-7"));

        assertThat(sizesAndPercents()).containsExactly(8.0, 6.25, 32.0 * GIB, 6.25);
        assertThat(warnings()).contains("container with no CPU limit", "container with no memory limit");
    }

    @ParameterizedTest
    @CsvSource({"max 100000, '0-2,5', 4, 12.5", "125000 100000, 0-7, 2, 40", "1600000 100000, 0-7, 8, 6.25"})
    void aContainersCoresAreTheLeastOfItsQuotaItsCpusetAndTheMachine(
            String quota, String cpuset, double cores, double percent) throws IOException {
        containerOnV2(quota, "" + 64 * GIB);
        both(host -> host.file(CGROUPS + "cpuset.cpus.effective", cpuset));

        assertThat(sizesAndPercents()).containsExactly(cores, percent, 32.0 * GIB, 6.25);
        assertThat(figures("/host/cpu/usedCores")).containsExactly(0.5);
    }

    @Test
    void aContainerWhoseOwnUseCannotBeReadDoesNotBorrowTheMachines() throws IOException {
        both(host -> host.file(CGROUPS + "memory.max", "" + GIB));

        assertThat(figures("/host/cpu/percent", "/host/memory/percent")).containsOnlyNulls();
        assertThat(warnings()).contains("cpu.stat is missing");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void onV1ARootWithNoReleaseAgentIsAContainers(boolean container) throws IOException {
        both(host -> {
            host.remove(CGROUPS)
                    .file(CGROUPS + "cpu,cpuacct/cpuacct.usage", host == before ? "1000000000" : "6000000000")
                    .file(CGROUPS + "cpu,cpuacct/cpu.stat", "nr_periods 0")
                    .file(CGROUPS + "cpu,cpuacct/cpu.cfs_quota_us", "200000")
                    .file(CGROUPS + "cpu,cpuacct/cpu.cfs_period_us", "100000")
                    .file(CGROUPS + "memory/memory.limit_in_bytes", "9223372036854771712")
                    .file(CGROUPS + "memory/memory.usage_in_bytes", "" + 3 * GIB)
                    .file(
                            CGROUPS + "memory/memory.stat",
                            "hierarchical_memory_limit " + 4 * GIB + " | total_inactive_file " + GIB);
            if (!container) {
                host.file(CGROUPS + "memory/release_agent", "");
            }
        });

        assertThat(sizesAndPercents())
                .isEqualTo(container ? List.of(2.0, 25.0, 4.0 * GIB, 50.0) : List.of(8.0, 90.0, 32.0 * GIB, 25.0));
        assertCapturesReplayTheSame();
    }

    @Test
    void theLimitOfKubepodsDoesNotMakeAMachineAContainer() throws IOException {
        both(host -> host.file(CGROUPS + "kubepods/memory.max", "" + 3 * GIB));

        assertThat(sizesAndPercents()).containsExactly(8.0, 90.0, 32.0 * GIB, 25.0);
    }

    /** One core, for which ten seconds are 1,000 ticks. */
    @ParameterizedTest
    @CsvSource({
        "100, 0, 0, 10, true",
        "100, 50, 0, 10, true",
        "700, 0, 0, 70, true",
        "100, 90000000, 0, 10, true",
        "0, 0, 0, , true",
        "995, 0, 0, 100, false",
        "100, 900, 0, 10, false",
        // A real kernel, which has counted iowait, that lost ticks to its hypervisor.
        "700, 0, 40, 100, false"
    })
    void ticksThatDoNotAddUpAreSetAgainstTheTimeThatPassed(
            int user, int idle, int iowait, Double percent, boolean warned) throws IOException {
        String line = " %d 0 0 %d " + iowait + " 0 0 0 0 0";
        before.file("proc/stat", "cpu " + line.formatted(500, 500) + " | cpu0" + line.formatted(500, 500));
        String later = line.formatted(500 + user, 500 + idle);
        after.file("proc/stat", "cpu " + later + " | cpu0" + later);

        assertThat(figures("/host/cpu/percent", "/host/cpu/corePercents/0")).containsExactly(percent, percent);
        assertThat(warnings().contains("ticks in proc/stat")).isEqualTo(warned);
    }

    /** 4 of 32 GiB are available by the kernel's count, and the cache is 19 GiB above its minimum. */
    @ParameterizedTest
    @CsvSource({"3, 12, 50", "6, 19, 28.125", "0, 0, 87.5"})
    void zfsGivesBackWhatIsEvictableAndAboveItsMinimum(long gibEach, double reclaimableGib, double percent)
            throws IOException {
        String lists = Stream.of("mru", "mfu")
                .flatMap(list -> Stream.of(
                        list + "_evictable_data 4 " + gibEach * GIB,
                        list + "_evictable_metadata 4 " + gibEach * GIB,
                        list + "_ghost_evictable_data 4 " + 9 * GIB))
                .collect(Collectors.joining(" | "));
        both(host -> host.file("proc/meminfo", meminfo(32, 4))
                .file("proc/spl/kstat/zfs/arcstats", "c_min 4 " + GIB + " | size 4 " + 20 * GIB + " | " + lists));

        assertThat(figures("/host/memory/zfsReclaimableBytes", "/host/memory/percent"))
                .containsExactly(reclaimableGib * GIB, percent);
    }

    @ParameterizedTest
    @ValueSource(strings = {"kata_", ""})
    void aKataPodTakesInItsOverheadCgroup(String prefix) throws IOException {
        both(host -> {
            long seconds = host == before ? 1 : 11;
            host.cgroup(POD, seconds * 1_000_000, 0)
                    .cgroup(POD + prefix + OTHER_CID + "/", seconds * 1_000_000, 0)
                    .cgroup(CGROUPS + "kata_overhead/" + OTHER_CID + "/", seconds * 250_000, 2 * GIB)
                    .cgroup(CGROUPS + "kata_overhead/" + CID + "/", 1, 5 * GIB)
                    .file("proc/7/stat", "7 (qemu) S 1 1 1 0 -1 0 0 0 0 0 5 0 0 0 20 0 1 0 9 4096 1")
                    .file("proc/7/cgroup", "0::/kata_overhead/" + OTHER_CID);
        });

        assertThat(figures("/pods/0/memory/workingSetBytes", "/pods/0/cpu/usedCores", "/hostProcesses/0/pid"))
                .containsExactly(2.0 * GIB, 1.25, null);
        assertCapturesReplayTheSame();
    }

    @Test
    void aKataPodWhoseMemoryIsNowhereToBeFoundHasNone() throws IOException {
        both(host -> host.cgroup(POD, 5_000_000, 0).cgroup(POD + "kata_" + OTHER_CID + "/", 5_000_000, 0));

        assertThat(figures("/pods/0/memory/workingSetBytes", "/pods/0/cpu/usageSeconds"))
                .containsExactly(null, 5.0);
        assertThat(warnings()).contains("Kata");
    }

    @ParameterizedTest
    @CsvSource({"0, 0, 30", "3000, 2500, 25"})
    void anNvmeDiskHasItsPathsTrafficOnceWhereverTheKernelCountsIt(int sectors, int busyMillis, double busyPercent)
            throws IOException {
        String row = "259 0 %s 1 0 %d 0 0 0 0 0 0 %d 0";
        String rows = String.join(" | ", row, row, row);
        before.file("proc/diskstats", rows.formatted("nvme0c0n1", 0, 0, "nvme0n1", 0, 0, "nvme0c1n1", 0, 0));
        after.file(
                "proc/diskstats",
                rows.formatted("nvme0c0n1", 1000, 1000, "nvme0n1", sectors, busyMillis, "nvme0c1n1", 2000, 2000));

        assertThat(replay().at("/host/disks").findValuesAsText("name")).containsExactly("nvme0n1");
        assertThat(figures("/host/disks/0/readBytesPerSecond", "/host/disks/0/busyPercent"))
                .containsExactly(3000 * 512 / 10.0, busyPercent);
    }

    @ParameterizedTest
    @CsvSource({
        "Intel(R) Xeon(R) CPU E5-2670 0 @ 2.60GHz, 1200, 1200, , 2600, false",
        "Intel(R) Xeon(R) CPU E5-2670 0 @ 2.60GHz, 3300, 3300, , 2600, false",
        "Intel(R) Pentium(R) 4 CPU 3.00GHz, 1200, 1200, , 3000, false",
        "AMD EPYC 7R32, 1200, 1200, 2800, 2800, false",
        "AMD EPYC 7R32, 1200, 3100, , 3100, true",
        "AMD EPYC 7R32, 3100, 1200, , 3100, true"
    })
    void withNoCpufreqTheClockIsTheRatedOneOrElseTheHighestSeen(
            String model, int first, int second, String nominal, double megahertz, boolean warned) throws IOException {
        both(host -> IntStream.range(0, 8).forEach(core -> {
            if (nominal != null) {
                host.file("sys/devices/system/cpu/cpu" + core + "/acpi_cppc/nominal_freq", nominal);
            }
        }));
        before.file("proc/cpuinfo", cpuinfo(model, first));
        after.file("proc/cpuinfo", cpuinfo(model, second));

        assertThat(figures("/host/cpu/totalMHz")).containsExactly(8 * megahertz);
        assertThat(warnings().contains("highest seen")).isEqualTo(warned);
    }

    @Test
    void aRunningAgentKeepsLookingForAHigherClock() {
        try (FakeHost host = before.file("proc/cpuinfo", cpuinfo("AMD EPYC 7R32", 1200))) {
            host.tick();
            host.file("proc/cpuinfo", cpuinfo("AMD EPYC 7R32", 3000));
            IntStream.range(0, 60).forEach(second -> host.tick());

            assertThat(host.tick().host().cpu().totalMHz()).isEqualTo(24_000);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'resources':{'requests':{'cpu':'500m','memory':'1Gi'}}",
                "'allocatedResources':{'cpu':'500m','memory':'1Gi'}"
            })
    void aContainersResizeCountsOnlyOnceTheKubeletHasGrantedIt(String granted) throws IOException {
        String pod = FakeHost.web("'requests':{'cpu':'64','memory':'900Gi'}", granted + "," + FakeHost.running(CID));
        both(host -> host.pod(1, 1)
                .raw("pods.json", FakeHost.json("{'items':[" + pod + "]}").toString()));

        assertThat(figures("/pods/0/containers/0/cpu/requestCores", "/pods/0/containers/0/memory/requestBytes"))
                .containsExactly(0.5, 1.0 * GIB);
        assertCapturesReplayTheSame();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'conditions':[{'type':'PodResizePending','status':'True','reason':'Deferred'}]   | 6
            'conditions':[{'type':'PodResizePending','status':'True','reason':'Infeasible'}] | 0.5
            'resize':'Infeasible'                                                            | 0.5
            """)
    void aPodsResizeIsReservedUnlessItWasRefused(String state, double cores) throws IOException {
        String pod =
                "{'metadata':{'uid':'u'},'spec':{'containers':[{'name':'app','resources':{'requests':{'cpu':'6'}}}]},"
                        + "'status':{" + state
                        + ",'containerStatuses':[{'name':'app','resources':{'requests':{'cpu':'500m'}}}]}}";
        both(host ->
                host.raw("pods.json", FakeHost.json("{'items':[" + pod + "]}").toString()));

        assertThat(figures("/views/requested/cpuCores")).containsExactly(cores);
        assertCapturesReplayTheSame();
    }

    /** It burns half a core, and has a working set of 2 GiB. */
    private void containerOnV2(String cpuMax, String memoryMax) {
        both(host -> host.file(CGROUPS + "cpu.stat", "usage_usec " + (host == before ? 1_000_000 : 6_000_000))
                .file(CGROUPS + "cpu.max", cpuMax)
                .file(CGROUPS + "memory.max", memoryMax)
                .file(CGROUPS + "memory.current", "" + 3 * GIB)
                .file(CGROUPS + "memory.stat", "anon " + 2 * GIB + " | file " + GIB + " | inactive_file " + GIB));
    }

    private void assertCapturesReplayTheSame() throws IOException {
        run("capture", "--root", before.root(), dir.resolve("first"));
        run("capture", "--root", after.root(), dir.resolve("second"));

        assertThat(Json.MAPPER.readTree(run("replay", dir.resolve("first"), dir.resolve("second"))))
                .isEqualTo(replay());
    }

    private static String meminfo(long totalGib, long availableGib) {
        return "MemTotal: %d kB | MemAvailable: %d kB | SwapTotal: 0 kB | SwapFree: 0 kB | "
                .formatted(totalGib << 20, availableGib << 20);
    }

    private static String cpuinfo(String model, int megahertz) {
        return IntStream.range(0, 8)
                .mapToObj(core ->
                        "processor : %d | model name : %s | cpu MHz : %d.000%n".formatted(core, model, megahertz))
                .collect(Collectors.joining("\n"));
    }

    private void both(Consumer<FakeHost> change) {
        change.accept(before);
        change.accept(after);
    }

    private List<Double> sizesAndPercents() throws IOException {
        return figures("/host/cpu/cores", "/host/cpu/percent", "/host/memory/totalBytes", "/host/memory/percent");
    }

    /** Null for each that is absent. */
    private List<Double> figures(String... pointers) throws IOException {
        return Stream.of(pointers)
                .map(replay()::at)
                .map(figure -> figure.isMissingNode() ? null : Double.valueOf(figure.asDouble()))
                .toList();
    }

    private String warnings() throws IOException {
        return replay().get("warnings").valueStream().map(JsonNode::asText).collect(Collectors.joining("\n"));
    }

    private JsonNode replay() throws IOException {
        return Json.MAPPER.readTree(run("replay", before.root(), after.root()));
    }

    private static String run(Object... args) {
        var out = new StringWriter();
        int exitCode = Main.commandLine()
                .setOut(new PrintWriter(out))
                .execute(Stream.of(args).map(Object::toString).toArray(String[]::new));
        assertThat(exitCode).isZero();
        return out.toString();
    }
}
