package dev.loadline.agent.source;

import dev.loadline.agent.model.CgroupReading;
import dev.loadline.agent.model.NodeReading;
import dev.loadline.agent.model.PodInfo;
import dev.loadline.agent.model.PodList;
import dev.loadline.agent.parse.CgroupNames;
import dev.loadline.agent.source.CgroupReader.Depth;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** The cgroups of one pod: its own and its containers'. */
final class PodCgroups implements AutoCloseable {
    /** A container that its pod's status still does not list after this long is the sandbox, and is not read. */
    private static final double SANDBOX_AFTER_SECONDS = 10;

    private static final int PID_ATTEMPTS = 3;

    /** A container is read each second for this long even on a crowded node, since it may be a short job. */
    private static final double YOUNG_SECONDS = 10;

    /** After that it is read every fifth sample, and whenever its pod's memory has grown by so much, which may be a spike. */
    private static final double CROWDED_GAP_SECONDS = 4.5;

    private static final long GROWTH_BYTES = 4 << 20;

    private final KernelFiles files;
    private final CgroupLayout layout;
    private final String uid;
    private final List<Child> children = new ArrayList<>();
    private @Nullable CgroupReader own;
    private @Nullable CgroupReader kataOverhead;
    private boolean kata;
    private @Nullable String qos;
    private @Nullable PodList joinedTo;
    private @Nullable PodInfo info;
    private boolean listDue;
    private boolean changed;

    /** The least that the pod has used since its memory last made its containers be read. */
    private long lowBytes;

    private static final class Child {
        final String id;
        final CgroupReader reader;
        final boolean outside;
        boolean unlisted;
        boolean skipped;
        double foundAt = Double.NaN;

        @Nullable
        Integer pid;

        int pidAttempts;
        NodeReading.@Nullable Container last;

        Child(String id, CgroupReader reader, boolean outside) {
            this.id = id;
            this.reader = reader;
            this.outside = outside;
        }

        /** The last reading, if it will do. A container outside the pod's cgroup is part of the pod's own figures. */
        NodeReading.@Nullable Container recent(double now) {
            return last != null
                            && !outside
                            && now - foundAt > YOUNG_SECONDS
                            && now - last.cgroup().atSeconds() < CROWDED_GAP_SECONDS
                    ? last
                    : null;
        }

        boolean isSkippedSandbox(double now) {
            foundAt = Double.isNaN(foundAt) ? now : foundAt;
            boolean sandbox = unlisted && !outside && now - foundAt > SANDBOX_AFTER_SECONDS;
            if (sandbox && !skipped) {
                reader.close();
            }
            skipped = sandbox;
            return sandbox;
        }
    }

    PodCgroups(KernelFiles files, CgroupLayout layout, String uid) {
        this.files = files;
        this.layout = layout;
        this.uid = uid;
    }

    void foundAt(String path) {
        // A change of driver leaves an empty twin behind.
        if (own == null || (!own.path().equals(path) && children.isEmpty())) {
            if (own != null) {
                own.close();
            }
            own = new CgroupReader(files, layout, path);
            qos = CgroupNames.qos(path);
        }
        // Each walk comes by here, and so finds a container that the API server has not reported.
        listChildren(own.path());
    }

    void foundOutside(String containerId, String path) {
        add(containerId, path, true);
        findKataOverhead(containerId);
        if (qos == null && path.contains(".slice:")) {
            qos = CgroupNames.qos(path);
        }
    }

    /** Null once nothing is left of the pod. */
    NodeReading.@Nullable Pod read(
            PodList pods, DoubleSupplier clock, Depth asked, ProcessTable processes, Set<String> warnings) {
        join(pods);
        if (own != null && (listDue || changed || info == null || info.starting())) {
            listChildren(own.path());
            join(pods);
        }
        // A pod that was resized has new limits.
        Depth depth = changed ? Depth.EVERYTHING : asked;
        changed = false;
        double now = clock.getAsDouble();
        CgroupReading total = own == null ? null : read(own, now, depth, warnings);
        if (own != null && total == null) {
            own.close();
            own = null;
        }
        boolean mayRest = total != null && !hasGrown(total) && depth == Depth.POD_USAGE;
        var containers = new ArrayList<NodeReading.Container>(children.size());
        for (Iterator<Child> all = children.iterator(); all.hasNext(); ) {
            Child child = all.next();
            if (child.isSkippedSandbox(now) && own != null) {
                continue;
            }
            NodeReading.Container recent = mayRest ? child.recent(now) : null;
            if (recent != null) {
                containers.add(recent);
                continue;
            }
            CgroupReading reading =
                    read(child.reader, clock.getAsDouble(), depth == Depth.POD_USAGE ? Depth.USAGE : depth, warnings);
            if (reading == null) {
                child.reader.close();
                all.remove();
                listDue = true;
                continue;
            }
            if (child.pid == null && child.pidAttempts < PID_ATTEMPTS) {
                child.pidAttempts++;
                child.pid = processes.pidOf(child.id, layout.main() + child.reader.path());
            }
            child.last = new NodeReading.Container(child.id, child.pid, reading);
            containers.add(child.last);
            if (child.outside) {
                total = Objects.requireNonNullElse(total, CgroupReading.blank(reading.atSeconds()))
                        .plus(reading);
            }
        }
        return total == null
                ? null
                : new NodeReading.Pod(uid, qos, withKataOverhead(total, now, depth, warnings), containers);
    }

    private boolean hasGrown(CgroupReading pod) {
        long bytes = Objects.requireNonNullElse(pod.workingSetBytes(), lowBytes);
        boolean grown = bytes - lowBytes >= GROWTH_BYTES;
        lowBytes = grown ? bytes : Math.min(lowBytes, bytes);
        return grown;
    }

    /** The hypervisor owns the guest's memory, so that is charged to the overhead cgroup and not to the pod's. */
    private CgroupReading withKataOverhead(CgroupReading pod, double now, Depth depth, Set<String> warnings) {
        if (kataOverhead != null) {
            CgroupReading overhead = read(kataOverhead, now, depth, warnings);
            if (overhead != null) {
                return overhead.workingSetBytes() == null ? pod.plus(overhead).withoutMemory() : pod.plus(overhead);
            }
            kataOverhead.close();
            kataOverhead = null;
        }
        if (kata && Objects.equals(pod.usageBytes(), 0L)) {
            warnings.add("a Kata sandbox's memory is in neither its pod's cgroup nor kata_overhead, so it is left out");
            return pod.withoutMemory();
        }
        return pod;
    }

    private void findKataOverhead(String sandboxId) {
        String path = CgroupNames.KATA_OVERHEAD + "/" + sandboxId;
        if (kataOverhead == null && files.exists(layout.main() + path)) {
            kataOverhead = new CgroupReader(files, layout, path);
        }
    }

    @Override
    public void close() {
        if (own != null) {
            own.close();
        }
        if (kataOverhead != null) {
            kataOverhead.close();
        }
        children.forEach(child -> child.reader.close());
    }

    private void join(PodList pods) {
        if (joinedTo == null || !pods.isSame(joinedTo)) {
            PodInfo listed =
                    pods.of(uid, children.stream().map(child -> child.id).toList());
            children.forEach(child -> child.unlisted = listed != null && listed.container(child.id) == null);
            changed |= !Objects.equals(listed, info);
            info = listed;
            joinedTo = pods;
        }
    }

    private void listChildren(String path) {
        var present = new HashSet<String>();
        for (String name : files.list(layout.main() + path)) {
            String id = CgroupNames.containerId(name, path);
            if (id != null) {
                present.add(id);
                add(id, path + "/" + name, false);
            }
            // Asking whether it exists also puts the directory into a capture.
            String sandboxId = CgroupNames.kataSandboxId(name);
            if (sandboxId != null && files.exists(layout.main() + path + "/" + name)) {
                kata = true;
                findKataOverhead(sandboxId);
            }
        }
        // Some versions of Kata name the sandbox's cgroup as other runtimes name a container's.
        if (files.exists(layout.main() + CgroupNames.KATA_OVERHEAD)) {
            present.forEach(this::findKataOverhead);
        }
        children.removeIf(child -> child.skipped && !present.contains(child.id));
        listDue = false;
    }

    private void add(String id, String path, boolean outside) {
        if (children.stream().noneMatch(child -> child.id.equals(id))) {
            children.add(new Child(id, new CgroupReader(files, layout, path), outside));
            children.sort(Comparator.comparing(child -> child.id));
            joinedTo = null;
        }
    }

    private static @Nullable CgroupReading read(CgroupReader reader, double now, Depth depth, Set<String> warnings) {
        CgroupReading reading = reader.read(now, depth);
        if (reading != null && !reader.problems().isEmpty()) {
            warnings.addAll(reader.problems());
        }
        return reading;
    }
}
