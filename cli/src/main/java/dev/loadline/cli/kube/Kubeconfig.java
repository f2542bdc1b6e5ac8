package dev.loadline.cli.kube;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.Config;
import io.fabric8.kubernetes.api.model.Context;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedCluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cluster and user of one context, chosen by kubectl's rules. Fabric8's own choice differs where it matters: for a
 * context that does not exist it takes the current one, and with no kubeconfig it dials a default address.
 *
 * @param cluster with absolute paths, as {@code user} is
 */
public record Kubeconfig(String context, String namespace, Cluster cluster, AuthInfo user) {
    private static final Path SERVICE_ACCOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");
    private static final String DEFAULT_NAMESPACE = "default";

    /** By default Fabric8 would first load the class of every kind of object, which takes a fifth of a command's time. */
    private static final KubernetesSerialization YAML =
            new KubernetesSerialization(new ObjectMapper(), /* searchClassloaders= */ false);

    private record Parsed(Path directory, Config config) {
        @Nullable
        String resolve(@Nullable String path) {
            return path == null || path.isEmpty()
                    ? null
                    : directory.resolve(path).toString();
        }
    }

    /** {@code file} and {@code context} are the flags. */
    public static Kubeconfig load(@Nullable Path file, @Nullable String context, Map<String, String> env) {
        List<Parsed> files = read(file, env);
        String name = Stream.concat(
                        Stream.ofNullable(context),
                        files.stream().map(one -> one.config().getCurrentContext()))
                .filter(candidate -> candidate != null && !candidate.isEmpty())
                .findFirst()
                .orElse(null);
        if (name == null) {
            return inCluster(env)
                    .orElseThrow(() -> new CommandFailure(
                            files.isEmpty()
                                    ? "no cluster: found no kubeconfig; set KUBECONFIG or give --kubeconfig"
                                    : "no cluster: the kubeconfig has no current context; give --context"));
        }
        Context chosen = contextsIn(files)
                .filter(named -> name.equals(named.getName()) && named.getContext() != null)
                .findFirst()
                .orElseThrow(() -> new CommandFailure(
                        "the kubeconfig has no context \"%s\"; see kubectl config get-contexts".formatted(name)))
                .getContext();
        String namespace = Objects.requireNonNullElse(chosen.getNamespace(), "");
        return new Kubeconfig(
                name,
                namespace.isEmpty() ? DEFAULT_NAMESPACE : namespace,
                cluster(files, chosen.getCluster())
                        .orElseThrow(() ->
                                new CommandFailure("no cluster: the context \"%s\" names no server".formatted(name))),
                user(files, chosen.getUser()));
    }

    public static List<String> contexts(@Nullable Path file, Map<String, String> env) {
        return contextsIn(read(file, env)).map(NamedContext::getName).distinct().toList();
    }

    private static Stream<NamedContext> contextsIn(List<Parsed> files) {
        return files.stream().flatMap(file -> listed(file.config().getContexts()).stream());
    }

    private static List<Parsed> read(@Nullable Path flag, Map<String, String> env) {
        if (flag != null) {
            if (!Files.isReadable(flag)) {
                throw new CommandFailure("cannot read the kubeconfig " + flag);
            }
            return parse(flag).stream().toList();
        }
        String listed = env.getOrDefault("KUBECONFIG", "");
        Stream<Path> paths = listed.isEmpty()
                ? Stream.ofNullable(env.get("HOME")).map(home -> Path.of(home, ".kube", "config"))
                : Arrays.stream(listed.split(File.pathSeparator, -1))
                        .filter(path -> !path.isEmpty())
                        .map(Path::of);
        return paths.filter(Files::exists).flatMap(path -> parse(path).stream()).toList();
    }

    /** Absent if the file is empty. The parser's message is left out, since it may quote a credential. */
    private static Optional<Parsed> parse(Path file) {
        try {
            byte[] bytes = Files.readAllBytes(file);
            // PowerShell saves redirected output as UTF-16, which starts with a mark that no UTF-8 has.
            boolean wide = bytes.length > 1 && Byte.toUnsignedInt(bytes[0]) >= 0xFE;
            String text = new String(bytes, wide ? UTF_16 : UTF_8).replace("\uFEFF", "");
            boolean empty =
                    text.lines().allMatch(line -> line.isBlank() || line.strip().startsWith("#"));
            return Optional.ofNullable(empty ? null : fromYaml(text))
                    .map(config -> new Parsed(file.toAbsolutePath().resolveSibling(""), config));
        } catch (IOException e) {
            throw new CommandFailure("cannot read the kubeconfig " + file, e);
        } catch (RuntimeException e) {
            throw new CommandFailure(file + " is not a valid kubeconfig; see kubectl config view", e);
        }
    }

    static @Nullable Config fromYaml(String text) {
        return YAML.unmarshal(text, Config.class);
    }

    private static Optional<Cluster> cluster(List<Parsed> files, @Nullable String name) {
        for (Parsed file : files) {
            for (NamedCluster named : listed(file.config().getClusters())) {
                Cluster cluster = named.getCluster();
                if (Objects.equals(name, named.getName()) && cluster != null) {
                    cluster.setCertificateAuthority(file.resolve(cluster.getCertificateAuthority()));
                    return Optional.of(cluster)
                            .filter(found -> found.getServer() != null
                                    && !found.getServer().isBlank());
                }
            }
        }
        return Optional.empty();
    }

    private static AuthInfo user(List<Parsed> files, @Nullable String name) {
        for (Parsed file : files) {
            for (NamedAuthInfo named : listed(file.config().getUsers())) {
                AuthInfo user = named.getUser();
                if (Objects.equals(name, named.getName()) && user != null) {
                    user.setClientCertificate(file.resolve(user.getClientCertificate()));
                    user.setClientKey(file.resolve(user.getClientKey()));
                    user.setTokenFile(file.resolve(user.getTokenFile()));
                    ExecConfig exec = user.getExec();
                    if (exec != null && String.valueOf(exec.getCommand()).contains("/")) {
                        exec.setCommand(file.resolve(exec.getCommand()));
                    }
                    return user;
                }
            }
        }
        return new AuthInfo();
    }

    /** In a pod, as kubectl does. */
    private static Optional<Kubeconfig> inCluster(Map<String, String> env) {
        String host = env.get("KUBERNETES_SERVICE_HOST");
        String port = env.get("KUBERNETES_SERVICE_PORT");
        if (host == null || port == null || !Files.isReadable(SERVICE_ACCOUNT.resolve("token"))) {
            return Optional.empty();
        }
        var cluster = new Cluster();
        cluster.setServer("https://%s:%s".formatted(host.contains(":") ? "[" + host + "]" : host, port));
        cluster.setCertificateAuthority(SERVICE_ACCOUNT.resolve("ca.crt").toString());
        var user = new AuthInfo();
        user.setTokenFile(SERVICE_ACCOUNT.resolve("token").toString());
        String namespace = Credentials.read(SERVICE_ACCOUNT.resolve("namespace").toString());
        return Optional.of(new Kubeconfig("in-cluster", namespace, cluster, user));
    }

    private static <T> List<T> listed(@Nullable List<T> list) {
        return list == null ? List.of() : list;
    }
}
