package dev.loadline.agent.source;

import dev.loadline.agent.model.CgroupReading;
import dev.loadline.agent.model.NodeReading;
import dev.loadline.agent.model.PodInfo;
import dev.loadline.agent.model.PodList;
import dev.loadline.agent.parse.CgroupNames;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** The cgroups of one pod: its own and its containers'. */
final class PodCgroups implements AutoCloseable {
    /** A container that its pod's status still does not list after this long is the sandbox, and is not read. */
    private static final double SANDBOX_AFTER_SECONDS = 10;

    private final KernelFiles files;
    private final CgroupLayout layout;
    private final String uid;
    private final Map<String, Child> children = new TreeMap<>();
    private @Nullable CgroupReader own;
    private @Nullable String qos;
    private @Nullable PodInfo listedFor;
    private boolean listDue = true;

    private static final class Child {
        final CgroupReader reader;
        final boolean outside;
        double foundAt = Double.NaN;
        boolean resting;

        Child(CgroupReader reader, boolean outside) {
            this.reader = reader;
            this.outside = outside;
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
            listChildren(path);
        }
    }

    void foundOutside(String containerId, String path) {
        children.computeIfAbsent(containerId, id -> new Child(new CgroupReader(files, layout, path), true));
        if (qos == null && path.contains(".slice:")) {
            qos = CgroupNames.qos(path);
        }
    }

    /** Null once nothing is left of the pod. */
    NodeReading.@Nullable Pod read(
            PodList pods, DoubleSupplier clock, boolean withDetail, ProcessTable processes, Set<String> warnings) {
        PodInfo info = pods.of(uid, children.keySet());
        if (own != null && (listDue || withDetail || info == null || info.starting() || !info.equals(listedFor))) {
            listChildren(own.path());
        }
        listedFor = info;
        CgroupReading total = own == null ? null : read(own, clock, withDetail, warnings);
        if (own != null && total == null) {
            own.close();
            own = null;
        }
        var containers = new ArrayList<NodeReading.Container>(children.size());
        for (var entries = children.entrySet().iterator(); entries.hasNext(); ) {
            Map.Entry<String, Child> entry = entries.next();
            Child child = entry.getValue();
            if (rests(entry.getKey(), child, info, clock.getAsDouble()) && own != null) {
                continue;
            }
            CgroupReading reading = read(child.reader, clock, withDetail, warnings);
            if (reading == null) {
                child.reader.close();
                entries.remove();
                listDue = true;
                continue;
            }
            containers.add(new NodeReading.Container(
                    entry.getKey(), processes.pidOf(entry.getKey(), layout.main() + child.reader.path()), reading));
            if (child.outside) {
                total = total == null ? CgroupReading.blank(reading.atSeconds()).plus(reading) : total.plus(reading);
            }
        }
        return total == null ? null : new NodeReading.Pod(uid, qos, total, containers);
    }

    @Override
    public void close() {
        if (own != null) {
            own.close();
        }
        children.values().forEach(child -> child.reader.close());
    }

    private static boolean rests(String id, Child child, @Nullable PodInfo info, double now) {
        if (Double.isNaN(child.foundAt)) {
            child.foundAt = now;
        }
        boolean rests = !child.outside
                && info != null
                && info.container(id) == null
                && now - child.foundAt > SANDBOX_AFTER_SECONDS;
        if (rests && !child.resting) {
            child.reader.close();
        }
        child.resting = rests;
        return rests;
    }

    private void listChildren(String path) {
        var present = new HashSet<String>();
        for (String name : files.list(layout.main() + path)) {
            String id = CgroupNames.containerId(name, path);
            if (id != null) {
                present.add(id);
                children.computeIfAbsent(
                        id, key -> new Child(new CgroupReader(files, layout, path + "/" + name), false));
            }
        }
        children.entrySet().removeIf(entry -> entry.getValue().resting && !present.contains(entry.getKey()));
        listDue = false;
    }

    private static @Nullable CgroupReading read(
            CgroupReader reader, DoubleSupplier clock, boolean withDetail, Set<String> warnings) {
        CgroupReading reading = reader.read(clock.getAsDouble(), withDetail);
        if (reading != null && !reader.problems().isEmpty()) {
            warnings.addAll(reader.problems());
        }
        return reading;
    }
}
