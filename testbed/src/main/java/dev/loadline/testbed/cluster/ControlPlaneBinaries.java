package dev.loadline.testbed.cluster;

import dev.loadline.testbed.process.Disk;
import dev.loadline.testbed.process.SearchPath;
import dev.loadline.testbed.process.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;

/** Where the programs of a control plane are: all on PATH, or all in a cache that micromamba fills. */
public record ControlPlaneBinaries(String searchPath) {
    private static final List<String> NAMES =
            List.of("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl", "helm");
    private static final String VERSION_VARIABLE = "LOADLINE_KUBERNETES";
    private static final String DEFAULT_VERSION = "1.34";

    /** Each Helm supports the last four Kubernetes releases of its day. */
    private static final int FIRST_MINOR_FOR_HELM_4 = 33;

    /** No control plane can be had on this machine. The message says how to get one. */
    public static final class Unavailable extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unavailable(String why) {
            super("%s. Install micromamba, or put %s on PATH.".formatted(why, String.join(", ", NAMES)));
        }
    }

    /** Callers take turns, so that only the first installs. */
    public static synchronized ControlPlaneBinaries find() {
        return find(System.getenv());
    }

    static ControlPlaneBinaries find(Map<String, String> env) {
        var onPath = new ControlPlaneBinaries(env.getOrDefault("PATH", ""));
        var asked = env.getOrDefault(VERSION_VARIABLE, "").strip().replaceFirst("^v", "");
        if (asked.isEmpty() && onPath.isComplete()) {
            return onPath;
        }
        var version = asked.isEmpty() ? DEFAULT_VERSION : asked;
        if (!version.matches("1\\.\\d{1,3}(\\.\\d+)?")) {
            throw new IllegalArgumentException(
                    "%s is '%s', not a version such as %s".formatted(VERSION_VARIABLE, asked, DEFAULT_VERSION));
        }
        var home = env.getOrDefault("HOME", System.getProperty("user.home"));
        var prefix = Path.of(env.getOrDefault("XDG_CACHE_HOME", home + "/.cache"), "loadline", "kubernetes-" + version);
        var cached = new ControlPlaneBinaries(prefix.resolve("bin").toString());
        if (!cached.isComplete()) {
            var micromamba = SearchPath.find("micromamba", onPath.searchPath)
                    .orElseThrow(() -> new Unavailable("Kubernetes " + version + " is not installed"));
            cached.install(new Tool(micromamba, env), version, prefix);
        }
        return cached;
    }

    public Path path(String name) {
        return SearchPath.find(name, searchPath).orElseThrow(() -> new Unavailable(name + " is not in " + searchPath));
    }

    private boolean isComplete() {
        return NAMES.stream().allMatch(name -> SearchPath.find(name, searchPath).isPresent());
    }

    /** Installs beside the prefix and then renames, so that nobody ever finds half an installation. */
    private void install(Tool micromamba, String version, Path prefix) {
        System.err.printf("Installing Kubernetes %s from conda-forge into %s%n", version, prefix);
        int minor = Integer.parseInt(version.split("\\.", -1)[1]);
        var scratch = Disk.newDirectory(prefix.resolve("..").normalize(), "installing");
        var staged = scratch.resolve("prefix");
        try {
            var result = micromamba.attempt(
                    "create",
                    "--yes",
                    "--quiet",
                    "--prefix=" + staged,
                    "--override-channels",
                    "--channel=conda-forge",
                    "kubernetes-server=" + version,
                    "kubernetes-client=" + version,
                    "kubernetes-helm=" + (minor < FIRST_MINOR_FOR_HELM_4 ? 3 : 4),
                    "etcd");
            if (result.exitCode() != 0) {
                throw new Unavailable("micromamba could not install Kubernetes " + version + ": "
                        + result.err().strip());
            }
            if (!isComplete()) {
                Disk.deleteTree(prefix);
                Files.move(staged, prefix, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw new Unavailable("Cannot write " + prefix + ": " + e.getMessage());
        } finally {
            Disk.deleteTree(scratch);
        }
    }
}
