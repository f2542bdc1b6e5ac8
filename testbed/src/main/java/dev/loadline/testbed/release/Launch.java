package dev.loadline.testbed.release;

import dev.loadline.testbed.cluster.ApiAccess;
import dev.loadline.testbed.net.Loopback;
import dev.loadline.testbed.process.Checkout;
import dev.loadline.testbed.process.ChildProcess;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How one of our jars is run: as whom, and with what. */
public record Launch(ApiAccess access, Map<String, String> env, List<String> jvmFlags, List<String> args) {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\((\\w+)\\)");
    private static final Pattern COLLECTOR = Pattern.compile("-XX:\\+Use\\w+GC");
    private static final long NODE_MEMORY_BYTES = 8L << 30;

    /** With the program's own defaults. */
    public static Launch plain(ApiAccess access, String... args) {
        return new Launch(access, Map.of(), List.of(), List.of(args));
    }

    /** As the kubelet would run the first container of this pod, if the pod's address were loopback. */
    static Launch of(ApiAccess access, PodSpec pod, String namespace, String podName, String nodeName) {
        var container = pod.getContainers().get(0);
        var limit = container.getResources().getLimits().get("memory");
        var fields = Map.of(
                // With no limit, the kubelet gives what the node has.
                "limits.memory",
                String.valueOf(
                        limit == null
                                ? NODE_MEMORY_BYTES
                                : limit.getNumericalAmount().longValue()),
                "metadata.name",
                podName,
                "metadata.namespace",
                namespace,
                "spec.nodeName",
                nodeName,
                "status.podIP",
                Loopback.HOST,
                "status.hostIP",
                Loopback.HOST);
        var env = new HashMap<>(Map.of("HOSTNAME", podName));
        for (var variable : container.getEnv()) {
            env.put(variable.getName(), valueOf(variable, fields, env));
        }
        // In a container the JVM sizes its heap by the memory limit.
        var flags = Stream.ofNullable(limit)
                .map(memory -> "-XX:MaxRAM=" + memory.getNumericalAmount().longValue())
                .toList();
        var args = container.getArgs().stream().map(arg -> expand(arg, env)).toList();
        return new Launch(access, Map.copyOf(env), flags, args);
    }

    public Launch withEnv(String name, Object value) {
        var more = new HashMap<>(env);
        more.put(name, value.toString());
        return new Launch(access, Map.copyOf(more), jvmFlags, args);
    }

    public Launch withJvmFlags(String... flags) {
        var more = Stream.concat(jvmFlags.stream(), Stream.of(flags)).toList();
        return new Launch(access, env, more, args);
    }

    /** Sets {@code --flag=value}, in place of that flag in either spelling if it is there. */
    public Launch withOption(String flag, Object value) {
        var changed = new ArrayList<>(args);
        int at = changed.indexOf(flag);
        if (at >= 0) {
            changed.subList(at, at + 2).clear();
        }
        changed.removeIf(arg -> arg.startsWith(flag + "="));
        changed.add(flag + "=" + value);
        return new Launch(access, env, jvmFlags, List.copyOf(changed));
    }

    /** Reaches the API server by way of a plain HTTP proxy. */
    public Launch through(String proxyUrl) {
        return new Launch(access.through(proxyUrl), env, jvmFlags, args);
    }

    /** Starts in half the CPU time, and never reaches full speed. */
    public Launch quickToStart() {
        var quick = withJvmFlags("-XX:TieredStopAtLevel=1");
        var chosen =
                COLLECTOR.matcher(env.getOrDefault("JAVA_TOOL_OPTIONS", "")).find();
        return chosen ? quick : quick.withJvmFlags("-XX:+UseSerialGC");
    }

    /** Starts in a seventh less CPU time. The JVM's warning about that would be the one line of a log that is not ours. */
    public Launch unverified() {
        return withJvmFlags("-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote", "-XX:-PrintWarnings");
    }

    /** Its kubeconfig and log go in the directory, which is also its working directory. */
    ChildProcess start(Path jar, Path dir) {
        var command = new ArrayList<>(List.of(Checkout.java().toString()));
        command.addAll(jvmFlags);
        command.addAll(List.of("-jar", jar.toString()));
        command.addAll(args);
        var kubeconfig = access.writeKubeconfig(dir.resolve("kubeconfig"));
        return ChildProcess.start(command, withEnv("KUBECONFIG", kubeconfig).env, dir.resolve("log"));
    }

    private static String valueOf(EnvVar variable, Map<String, String> fields, Map<String, String> earlier) {
        if (variable.getValueFrom() == null) {
            return variable.getValue() == null ? "" : expand(variable.getValue(), earlier);
        }
        var reference = variable.getValueFrom().getFieldRef();
        var resource = variable.getValueFrom().getResourceFieldRef();
        var value = fields.get(
                reference != null ? reference.getFieldPath() : resource != null ? resource.getResource() : "");
        if (value == null) {
            throw new IllegalArgumentException("The testbed cannot supply " + variable);
        }
        return value;
    }

    private static String expand(String text, Map<String, String> env) {
        return REFERENCE
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(env.getOrDefault(match.group(1), match.group())));
    }
}
