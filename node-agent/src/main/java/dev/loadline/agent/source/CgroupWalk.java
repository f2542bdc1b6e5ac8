package dev.loadline.agent.source;

import dev.loadline.agent.parse.CgroupNames;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds pods' cgroups by their names alone, since what lies above them differs with every distribution. */
final class CgroupWalk {
    private static final int MAX_DEPTH = 12;
    private static final int MAX_DIRECTORIES = 20_000;

    /** Saves a system call for each of the dozens of control files in every directory. */
    private static final Pattern CONTROL_FILE = Pattern.compile(
            "(cgroup|cpu|cpuacct|cpuset|memory|io|irq|pids|hugetlb|misc|rdma|dmem)\\.(?!slice$|scope$|service$).*");

    private final KernelFiles files;
    private final String mount;

    /** The directories in which pods were found or are to be expected, with the names last seen in each. */
    private Map<String, Set<String>> parents = new HashMap<>();

    private int visited;

    /** Told of a pod's cgroup, or of a container's that lies outside any pod's. */
    interface Finder {
        void found(CgroupNames.Owner owner, String path);
    }

    CgroupWalk(KernelFiles files, String mount) {
        this.files = files;
        this.mount = mount;
    }

    void everywhere(Finder finder) {
        parents = new HashMap<>();
        visited = 0;
        walk("", 0, Set.of(), finder);
    }

    /** Only where pods were before, and only the names that are new there: cheap enough for every sample. */
    void nearPods(Finder finder) {
        visited = 0;
        for (Map.Entry<String, Set<String>> parent : List.copyOf(parents.entrySet())) {
            parents.remove(parent.getKey());
            walk(parent.getKey(), 0, parent.getValue(), finder);
        }
    }

    private void walk(String directory, int depth, Set<String> known, Finder finder) {
        List<String> names = files.list(mount + directory);
        boolean watch = !known.isEmpty() || directory.contains("kubepods");
        int unchanged = 0;
        for (String name : names) {
            if (known.contains(name)) {
                unchanged++;
            } else if (!CONTROL_FILE.matcher(name).matches()) {
                watch |= visit(directory + "/" + name, CgroupNames.of(name), depth, finder);
            }
        }
        if (watch && (!names.isEmpty() || files.exists(mount + directory))) {
            parents.put(
                    directory, unchanged == known.size() && unchanged == names.size() ? known : new HashSet<>(names));
        }
    }

    /** Whether it is a pod's. A pod is never entered: whatever nests in it is part of it. */
    private boolean visit(String path, CgroupNames.Owner owner, int depth, Finder finder) {
        if (!owner.equals(CgroupNames.Owner.NOBODY)) {
            finder.found(owner, path);
        }
        if (owner.podUid() == null
                && depth < MAX_DEPTH
                && visited++ < MAX_DIRECTORIES
                && files.isDirectory(mount + path)) {
            walk(path, depth + 1, Set.of(), finder);
        }
        return owner.podUid() != null;
    }
}
