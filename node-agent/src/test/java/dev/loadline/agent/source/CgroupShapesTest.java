package dev.loadline.agent.source;

import static dev.loadline.agent.FakeHost.CGROUPS;
import static dev.loadline.agent.FakeHost.CID;
import static dev.loadline.agent.FakeHost.OTHER_CID;
import static dev.loadline.agent.FakeHost.UID;
import static dev.loadline.agent.FakeHost.U_ID;
import static dev.loadline.agent.FakeHost.onlyContainer;
import static dev.loadline.agent.FakeHost.running;
import static dev.loadline.agent.FakeHost.web;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.loadline.agent.HostTest;
import dev.loadline.agent.model.CgroupVersion;
import dev.loadline.agent.model.PodStats;
import dev.loadline.agent.model.Pressure;
import dev.loadline.agent.model.Snapshot;
import dev.loadline.agent.parse.CgroupNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The paths that real distributions, drivers and runtimes make. NODE is the id of a container that is a node. */
class CgroupShapesTest extends HostTest {
    private static final String SLICE = "kubepods.slice/kubepods-pod<U_ID>.slice/";

    @ParameterizedTest
    @CsvSource({
        "Guaranteed, kubepods/pod<UID>/<CID>",
        "Burstable, kubepods/burstable/pod<UID>/<CID>",
        "BestEffort, kubepods/besteffort/pod<U_ID>/crio-<CID>",
        "Guaranteed, " + SLICE + "cri-containerd-<CID>.scope",
        "Guaranteed, " + SLICE + "docker-<CID>.scope",
        "Guaranteed, " + SLICE + "crio-<CID>.scope",
        "Guaranteed, " + SLICE + "pouch-<CID>.scope",
        "Guaranteed, " + SLICE + "cri-containerd-<CID>",
        "Guaranteed, " + SLICE + "<CID>",
        "Burstable, kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod<UID>.slice/crio-<CID>.scope",
        "BestEffort, kubepods.slice/kubepods-besteffort.slice/kubepods-besteffort-pod<U_ID>.slice/crio-<CID>.scope",
        "BestEffort, kubelet.slice/kubelet-kubepods.slice/kubelet-kubepods-besteffort.slice/kubelet-kubepods-besteffort-pod<U_ID>.slice/cri-containerd-<CID>.scope",
        "Burstable, system.slice/docker-<NODE>.scope/kubelet/kubepods/burstable/pod<UID>/<CID>",
        "BestEffort, docker/<NODE>/kubepods/besteffort/pod<UID>/<CID>",
        "Guaranteed, system.slice/docker-<NODE>.scope/" + SLICE + "docker-<CID>.scope",
        "Burstable, system.slice/containerd.service/kubepods-burstable-pod<U_ID>.slice:cri-containerd:<CID>",
        "Guaranteed, podruntime.slice/containerd.service/kubepods-pod<U_ID>.slice:cri-containerd:<CID>",
        "BestEffort, kubepods-besteffort-pod<U_ID>.slice:cri-containerd:<CID>",
        "BestEffort, kubepods/kubepods/besteffort/pod<UID>/<CID>",
        "Guaranteed, a/b-c/kubepods/pod<UID>/<CID>",
        "Guaranteed, a.slice/a-b_c.slice/a-b_c-kubepods.slice/a-b_c-kubepods-pod<U_ID>.slice/crio-<CID>.scope"
    })
    void findsTheContainerAndTiesItsProcessesToIt(String qos, String shape) {
        String path = fill(shape);
        Stream.of("init", "system/apid", "podruntime/kubelet", "runtime.slice/containerd.service")
                .forEach(daemon -> host.cgroup(CGROUPS + daemon + "/", 1, 1));

        var snapshot = host.v2().cgroup(CGROUPS + path + "/", 8_000_000, 1).read();

        assertThat(snapshot.pods()).extracting(PodStats::uid, PodStats::qos).containsExactly(tuple(UID, qos));
        assertThat(onlyContainer(snapshot).id()).isEqualTo(CID);
        assertThat(onlyContainer(snapshot).cpu().usageSeconds()).isEqualTo(8);
        assertThat(CgroupNames.ofProcess("0::/" + path + "\n")).isEqualTo(new CgroupNames.Owner(UID, CID));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                SLICE + "crio-conmon-<NODE>.scope",
                SLICE + "crio-conmon-<NODE>",
                SLICE + "crio-<NODE>",
                SLICE + "kata_<NODE>",
                SLICE + "crio-<CID>.scope/container",
                SLICE + "crio-<CID>.scope/kube-proxy",
                SLICE
                        + "crio-<CID>.scope/kubepods.slice/kubepods-pod0123456789abcdef0123456789abcdef.slice/crio-<NODE>.scope",
                "system.slice/crio-conmon-<CID>.scope",
                "kata_overhead/<NODE>"
            })
    void doesNotTakeThisForAnotherContainer(String shape) {
        host.v2()
                .cgroup(CGROUPS + fill(SLICE + "crio-<CID>.scope/"), 8_000_000, 1)
                .cgroup(CGROUPS + fill(shape) + "/", 1, 1);

        assertThat(host.container().cpu().usageSeconds()).isEqualTo(8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"k8s.io/", "docker/"})
    void withNoCgroupsForPodsAContainerIsFoundByItsId(String parent) {
        host.v2()
                .cgroup(CGROUPS + parent + CID + "/", 8_000_000, 1)
                .cgroup(CGROUPS + parent + OTHER_CID + "/", 1, 1)
                .listed(web("", running(CID)));

        assertThat(host.read().pods())
                .extracting(PodStats::name, pod -> pod.cpu().usageSeconds())
                .containsExactly(tuple("web", 8.0));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0::/../../pod<UID>/<CID>",
                "0::/../../../burstable/pod<UID>/<CID>/child",
                "0::/../crio-<CID>.scope",
                "4:memory:/docker/<NODE>/kubepods/pod<UID>/<CID>\n0::/"
            })
    void aProcessesPathGivesItsContainerFromAnyNamespace(String file) {
        assertThat(CgroupNames.ofProcess(fill(file)).containerId()).isEqualTo(CID);
    }

    @ParameterizedTest
    @CsvSource({"'cpu,cpuacct', 'cpu,cpuacct'", "'cpuacct,cpu', 'cpuacct,cpu'", "cpu, cpuacct"})
    void readsV1WhereverItsCpuControllersAreMounted(String cpu, String cpuacct) {
        var snapshot = host.v1(cpuacct, "cpuacct.usage", "8000000000")
                .v1(cpu, "cpu.stat", "nr_periods 5")
                .v1("memory", "memory.usage_in_bytes", "7")
                .read();

        assertFigures(snapshot, CgroupVersion.V1);
    }

    @Test
    void readsV1ThroughLinksAndOnlyOnce() throws IOException {
        host.v1("cpu,cpuacct", "cpuacct.usage", "8000000000")
                .v1("cpu,cpuacct", "cpu.stat", "nr_periods 5")
                .v1("memory", "memory.usage_in_bytes", "7");
        Files.createSymbolicLink(host.root().resolve(CGROUPS + "cpu"), Path.of("cpu,cpuacct"));
        Files.createSymbolicLink(host.root().resolve(CGROUPS + "cpu,cpuacct/loop"), Path.of("."));

        assertFigures(host.read(), CgroupVersion.V1);
    }

    @Test
    void onAHybridHostV1GivesTheFiguresAndV2ThePressure() {
        host.v1("cpuacct", "cpuacct.usage", "8000000000")
                .v1("cpu", "cpu.stat", "nr_periods 5")
                .v1("memory", "memory.usage_in_bytes", "7");
        host.v1("unified", "cpu.stat", "usage_usec 1")
                .v1("unified", "cpu.pressure", "some total=0 | full total=0")
                .read();

        var snapshot = host.v1("unified", "cpu.pressure", "some total=200000 | full total=100000")
                .read();

        assertFigures(snapshot, CgroupVersion.HYBRID);
        assertThat(onlyContainer(snapshot).pressure().cpu()).isEqualTo(new Pressure.Stall(20.0, 10.0));
    }

    @Test
    void memoryMayBeOnV2WhileCpuIsOnV1() {
        assertFigures(
                host.v1("cpuacct", "cpuacct.usage", "8000000000")
                        .v1("cpu", "cpu.stat", "nr_periods 5")
                        .v1("unified", "memory.current", "7")
                        .read(),
                CgroupVersion.HYBRID);
    }

    @Test
    void aV2CgroupNamedMemoryIsNotAV1Mount() {
        assertThat(host.v2().cgroup(CGROUPS + "memory/", 1, 1).read().cgroupVersion())
                .isEqualTo(CgroupVersion.V2);
    }

    @Test
    void withNoCgroupsTheHostIsStillReported() {
        var snapshot = host.healthy().remove("sys").read();

        assertThat(snapshot.cgroupVersion()).isEqualTo(CgroupVersion.NONE);
        assertThat(snapshot.host().memory().percent()).isEqualTo(25);
        assertThat(snapshot.warnings()).singleElement().asString().contains("no cgroups");
    }

    private static void assertFigures(Snapshot snapshot, CgroupVersion version) {
        var container = onlyContainer(snapshot);
        assertThat(List.of(
                        snapshot.cgroupVersion(),
                        container.cpu().usageSeconds(),
                        container.cpu().periods(),
                        container.memory().usageBytes()))
                .isEqualTo(List.of(version, 8.0, 5L, 7L));
    }

    private static String fill(String shape) {
        return shape.replace("<UID>", UID)
                .replace("<U_ID>", U_ID)
                .replace("<CID>", CID)
                .replace("<NODE>", OTHER_CID);
    }
}
