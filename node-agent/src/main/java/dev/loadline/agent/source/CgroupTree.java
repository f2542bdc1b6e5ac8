package dev.loadline.agent.source;

import dev.loadline.agent.model.NodeReading;
import dev.loadline.agent.model.PodInfo;
import dev.loadline.agent.model.PodList;
import dev.loadline.agent.parse.CgroupNames;
import dev.loadline.agent.source.CgroupReader.Depth;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;

/** Every pod's cgroups. It keeps up with pods that come and go without walking the whole tree for each sample. */
final class CgroupTree implements AutoCloseable {
    private static final double WALK_SECONDS = 60;

    /** While there is reason to think that some pod has not been found. */
    private static final double EAGER_WALK_SECONDS = 5;

    /** Pods take turns to have their costlier files read, so that the work is even. A small node's are always read. */
    private static final int SAMPLES_PER_DETAIL = 15;

    private static final int MIN_DETAILED_PODS = 4;

    /** Verdicts and hints rest on pods, so past this it is the containers that are read less often. */
    private static final int CROWDED_ABOVE_PODS = 50;

    private final KernelFiles files;
    private final CgroupLayout layout;
    private final CgroupWalk walk;
    private final Map<String, PodCgroups> pods = new LinkedHashMap<>();
    private double walkedAt = Double.NEGATIVE_INFINITY;
    private PodList checked = PodList.EMPTY;
    private List<PodInfo> awaited = new ArrayList<>();
    private double lookedAt;
    private boolean podMissing;
    private int turn;

    CgroupTree(KernelFiles files, CgroupLayout layout, String mount) {
        this.files = files;
        this.layout = layout;
        walk = new CgroupWalk(files, mount);
    }

    List<NodeReading.Pod> read(
            PodList list, DoubleSupplier clock, boolean everything, ProcessTable processes, Set<String> warnings) {
        discover(list, clock.getAsDouble(), everything);
        int count = Math.max(1, pods.size());
        int detailed = Math.max(MIN_DETAILED_PODS, (count + SAMPLES_PER_DETAIL - 1) / SAMPLES_PER_DETAIL);
        var readings = new ArrayList<NodeReading.Pod>(count);
        Depth usage = count > CROWDED_ABOVE_PODS ? Depth.POD_USAGE : Depth.USAGE;
        int index = 0;
        for (var all = pods.values().iterator(); all.hasNext(); index++) {
            PodCgroups pod = all.next();
            Depth depth = Math.floorMod(index - turn, count) < detailed ? Depth.DETAIL : usage;
            NodeReading.Pod reading = pod.read(
                    list,
                    clock,
                    everything || count <= MIN_DETAILED_PODS ? Depth.EVERYTHING : depth,
                    processes,
                    warnings);
            if (reading == null) {
                pod.close();
                all.remove();
            } else {
                readings.add(reading);
            }
        }
        turn = (turn + detailed) % count;
        return readings;
    }

    @Override
    public void close() {
        pods.values().forEach(PodCgroups::close);
    }

    private void discover(PodList list, double now, boolean everything) {
        CgroupWalk.Finder finder = (owner, path) -> found(owner, path, list);
        if (!list.isSame(checked)) {
            awaited = list.pods().stream().filter(pod -> !pod.ended()).collect(Collectors.toCollection(ArrayList::new));
            checked = list;
            podMissing = true;
        }
        awaited.removeIf(this::isFound);
        // The API server names a pod before its cgroup is made, so with none awaited a new one is unlikely.
        if (list.pods().isEmpty() || !awaited.isEmpty() || now - lookedAt >= EAGER_WALK_SECONDS) {
            walk.nearPods(finder);
            lookedAt = now;
        }
        podMissing =
                podMissing && awaited.stream().anyMatch(pod -> !pod.containers().isEmpty() && !isFound(pod));
        if (everything || now - walkedAt >= (podMissing ? EAGER_WALK_SECONDS : WALK_SECONDS)) {
            walk.everywhere(finder);
            walkedAt = now;
            podMissing = false;
        }
    }

    private boolean isFound(PodInfo pod) {
        return pods.containsKey(pod.identity().uid()) || pods.containsKey(pod.staticHash());
    }

    private void found(CgroupNames.Owner owner, String path, PodList list) {
        String id = owner.containerId();
        String uid = owner.podUid();
        if (uid == null && id != null) {
            // With no cgroups for pods, only its id ties a container to one.
            PodInfo pod = list.withContainer(id);
            uid = pod == null
                    ? null
                    : Objects.requireNonNullElse(
                            pod.staticHash(), pod.identity().uid());
        }
        if (uid != null) {
            PodCgroups pod = pods.computeIfAbsent(uid, key -> new PodCgroups(files, layout, key));
            if (id == null) {
                pod.foundAt(path);
            } else {
                pod.foundOutside(id, path);
            }
        }
    }
}
