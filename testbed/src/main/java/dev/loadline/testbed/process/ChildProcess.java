package dev.loadline.testbed.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.agent.parse.MemInfo;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;

/** A long-running program with its output in a log file. It never outlives this JVM. */
public final class ChildProcess implements AutoCloseable {
    private static final int TAIL_LINES = 25;

    private final Process process;
    private final Path log;

    private ChildProcess(Process process, Path log) {
        this.process = process;
        this.log = log;
    }

    /** Starts the command in the log's directory. It sees the given variables and almost none of ours. */
    public static ChildProcess start(List<String> command, Map<String, String> env, Path log) {
        var builder = Spawner.isolated(command, env)
                .directory(log.toAbsolutePath().resolveSibling(".").toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        return new ChildProcess(Spawner.spawn(builder), log);
    }

    /** Whether this JVM is exiting, as after Ctrl-C. What fails from then on is not worth a message. */
    public static boolean allAreBeingStopped() {
        return Spawner.isExiting();
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    public long residentBytes() {
        return statusBytes(pid(), "VmRSS:");
    }

    /** The most that was resident at any time since its start, by the kernel's own record. */
    public long peakResidentBytes() {
        return peakResidentBytes(pid());
    }

    /** The same of any process. */
    public static long peakResidentBytes(long pid) {
        return statusBytes(pid, "VmHWM:");
    }

    private static long statusBytes(long pid, String field) {
        return Objects.requireNonNull(
                MemInfo.bytes(Disk.read(Path.of("/proc/" + pid + "/status")), field), "the process has ended");
    }

    /** Everything that it has printed so far. */
    public String log() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for a condition that this program brings about, and fails at once, with its last words, if it exits. */
    public void await(String what, Callable<Boolean> condition) {
        Wait.patiently(what + " (" + log + ")")
                .failFast(() -> {
                    if (!isAlive()) {
                        throw new IllegalStateException(
                                "Exit %d while waiting for %s. %s ends:%n%s".formatted(exitCode(), what, log, tail()));
                    }
                })
                .until(condition);
    }

    /** Waits for it to end by itself. */
    public int exitCode() {
        return exitCode(Wait.PATIENCE);
    }

    public int exitCode(Duration limit) {
        return Spawner.exitCode(process, limit, log.toString());
    }

    /** SIGTERM, as the kubelet stops a pod. Returns the exit code. */
    public int terminate() {
        process.destroy();
        return exitCode();
    }

    /** SIGKILL. */
    @Override
    public void close() {
        Spawner.kill(process);
    }

    private String tail() {
        var lines = log().lines().toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size()));
    }
}
