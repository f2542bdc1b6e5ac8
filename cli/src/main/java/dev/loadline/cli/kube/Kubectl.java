package dev.loadline.cli.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loadline.api.Durations;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.HttpURLConnection;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Connects through {@code kubectl proxy}, on a Unix socket in a private directory. {@code kubectl get --raw} would start
 * kubectl and its credential plugin anew for each request, and gives neither the status code nor the server's time.
 */
public final class Kubectl implements Connection {
    /**
     * Makes the directory, and is told kubectl's process id. It removes the directory once we have connected, and ends
     * kubectl and any credential plugin when its input ends. Unlike a shutdown hook, that also follows a SIGKILL.
     */
    private static final String JANITOR = """
            trap '' HUP INT QUIT PIPE TERM
            end() { set -- "$1" $(pgrep -P "$1"); kill "$1"; shift; for child; do end "$child"; done; }
            dir=$(mktemp -d) || exit
            echo "$dir"
            read -r kubectl; read -r connected; rm -rf "$dir"
            read -r never; [ -z "$kubectl" ] || end "$kubectl"
            """;

    private static final String SERVING = "Starting to serve on";

    /** kubectl's log only repeats what it answers. */
    private static final Pattern CHATTER = Pattern.compile("(?ms)^(" + SERVING + "|[IWEF]\\d{4} \\d\\d:).*");

    private static final Pattern REFUSAL =
            Pattern.compile("(?ms)^(?:error: |(?=Error |Unable to |The connection ))(.*)");
    private static final long TICK_MILLIS = 100;

    private final List<String> flags;
    private final CompletableFuture<Proxy> proxy = new CompletableFuture<>();
    private @Nullable Process janitor;
    private boolean opened;

    private record Proxy(Process kubectl, Http http) {}

    /** The flags are kubectl's own. */
    public Kubectl(List<String> flags) {
        this.flags = flags;
    }

    @Override
    public synchronized void open() {
        if (!opened) {
            opened = true;
            new Thread(this::serve).start();
        }
    }

    @Override
    public Answer send(String path, @Nullable String toPost, Duration timeout) {
        open();
        try {
            Proxy ready = proxy.get();
            var exchange = new FutureTask<>(() -> ready.http().exchange(path, toPost));
            new Thread(exchange).start();
            Answer answer = await(exchange, timeout, ready.kubectl());
            // The API server gives every answer of its own an id.
            if (answer.code() == HttpURLConnection.HTTP_INTERNAL_ERROR
                    && !answer.headers().containsKey("audit-id")) {
                throw unreachable(new String(answer.body(), UTF_8));
            }
            return answer;
        } catch (InterruptedException | ExecutionException e) {
            throw e.getCause() instanceof CommandFailure refusal ? refusal : unreachable("the connection was lost");
        }
    }

    @Override
    public Optional<JsonNode> kubeconfig(boolean chosenOnly) {
        Process view = start(command("config", "view", "--output=json", "--minify=" + chosenOnly)
                .redirectError(Redirect.DISCARD));
        try (var json = view.getInputStream()) {
            return Optional.of(Json.MAPPER.readTree(json)).filter(JsonNode::isObject);
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    @Override
    public synchronized void close() {
        proxy.cancel(false);
        if (janitor != null) {
            // This closes its input. It ignores the signal.
            janitor.destroy();
            janitor.onExit().join();
        }
    }

    /** {@code kubectl proxy} ignores --request-timeout. The time starts anew while a credential plugin runs. */
    private Answer await(Future<Answer> answer, Duration timeout, Process kubectl)
            throws InterruptedException, ExecutionException {
        long waitedMillis = 0;
        while (timeout.isZero() || waitedMillis < timeout.toMillis()) {
            try {
                return answer.get(TICK_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                waitedMillis = kubectl.children().findAny().isPresent() ? 0 : waitedMillis + TICK_MILLIS;
            }
        }
        throw unreachable("no answer in " + Durations.format(timeout) + "; --request-timeout waits longer");
    }

    private void serve() {
        try {
            Process sh;
            Process kubectl;
            String socket;
            // So that closing comes either before all of this or after it.
            synchronized (this) {
                if (proxy.isCancelled()) {
                    return;
                }
                sh = new ProcessBuilder("/bin/sh", "-c", JANITOR)
                        .redirectError(Redirect.DISCARD)
                        .start();
                janitor = sh;
                socket = Optional.ofNullable(sh.inputReader().readLine())
                                .orElseThrow(() -> new CommandFailure(
                                        "cannot make a temporary directory; set TMPDIR to one that you may write"))
                        + "/kubectl";
                kubectl = start(command("proxy", "--append-server-path", "--reject-paths=^$", "--unix-socket=" + socket)
                        .redirectInput(Redirect.INHERIT)
                        .redirectErrorStream(true));
                tell(sh, Long.toString(kubectl.pid()));
            }
            throw new CommandFailure("kubectl: " + oneLine(listen(kubectl, socket, sh)));
        } catch (IOException | RuntimeException e) {
            proxy.completeExceptionally(
                    e instanceof CommandFailure ? e : new CommandFailure("cannot talk to kubectl: " + e, e));
        }
    }

    /**
     * Passes on what a credential plugin says to the user, as it comes: a prompt ends no line. Returns why kubectl has
     * ended.
     */
    private String listen(Process kubectl, String socket, Process sh) throws IOException {
        try (var output = kubectl.inputReader(UTF_8)) {
            char[] buffer = new char[1 << 13];
            for (int count = output.read(buffer); count > 0 && !proxy.isCancelled(); count = output.read(buffer)) {
                String text = new String(buffer, 0, count);
                Matcher refusal = REFUSAL.matcher(text);
                if (!proxy.isDone() && text.contains(SERVING)) {
                    var channel = SocketChannel.open(UnixDomainSocketAddress.of(socket));
                    proxy.complete(new Proxy(
                            kubectl, new Http(Channels.newInputStream(channel), Channels.newOutputStream(channel))));
                    tell(sh, "connected");
                } else if (!proxy.isDone() && refusal.find()) {
                    return refusal.group(1);
                }
                System.err.print(CHATTER.matcher(text).replaceFirst(""));
            }
        }
        return "it ended before it had connected";
    }

    private CommandFailure unreachable(String why) {
        return new CommandFailure(kubeconfig(/* chosenOnly= */ true)
                        .map(chosen -> "cannot reach the cluster (context " + chosen.path("current-context") + "): ")
                        .orElse("cannot reach a cluster (no context is chosen; see --kubeconfig and --context): ")
                + oneLine(why));
    }

    private ProcessBuilder command(String... words) {
        var command = new ArrayList<>(List.of("kubectl"));
        command.addAll(List.of(words));
        command.addAll(flags);
        return new ProcessBuilder(command);
    }

    private static Process start(ProcessBuilder kubectl) {
        try {
            return kubectl.start();
        } catch (IOException e) {
            throw new CommandFailure("cannot run kubectl, through which the plugin connects; put it on PATH", e);
        }
    }

    private static void tell(Process sh, String line) throws IOException {
        sh.getOutputStream().write((line + "\n").getBytes(UTF_8));
        sh.getOutputStream().flush();
    }

    private static String oneLine(String text) {
        return text.strip().replaceAll("\\s+", " ");
    }
}
