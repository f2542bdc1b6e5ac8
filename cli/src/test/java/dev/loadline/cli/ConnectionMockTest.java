package dev.loadline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.cli.kube.Connection.Answer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionMockTest extends WithFakeCluster {
    @BeforeEach
    void oneNode() {
        cluster.node("a", 2);
    }

    @Test
    void connectionFlagsGoToKubectlInOrderWhereverTheyStand() {
        String line = "--context a --as-group x --disable-compression top --as=me nodes --as-group=y,z -s host:1"
                + " --insecure-skip-tls-verify=false --context=b --match-server-version -stwo:2 -s=three -n shop --request-timeout 5";

        assertThat(cluster.run(line.split(" ")).exitCode()).isZero();
        assertThat(cluster.flags)
                .containsExactly(
                        "--context=a",
                        "--as-group=x",
                        "--disable-compression",
                        "--as=me",
                        "--as-group=y,z",
                        "--server=host:1",
                        "--insecure-skip-tls-verify=false",
                        "--context=b",
                        "--match-server-version",
                        "--server=two:2",
                        "--server=three");
    }

    @Test
    void metricsAreReadInTheFirstVersionThatAnswers() {
        cluster.add("/apis/metrics.k8s.io/v1/nodes", "metadata: {name: a}, usage: {cpu: '4', memory: 8Gi}");

        assertThat(cluster.run("top", "nodes").lines()).anyMatch(line -> line.contains("50% 4000m"));

        cluster.beforeAnswer = path -> {
            if (path.equals("/apis/metrics.k8s.io")) {
                cluster.nextAnswers.add(answer(503, "service unavailable"));
            }
        };

        assertThat(cluster.run("top", "nodes").lines()).anyMatch(line -> line.contains("25% 2000m"));

        cluster.beforeAnswer = cluster.beforeAnswer.andThen(cluster.beforeAnswer);

        assertThat(cluster.run("top", "nodes").err()).contains("metrics.k8s.io does not answer", "status 503");
    }

    @Test
    void aReportIsNamedAfterTheClusterThatAFlagChose() {
        assertThat(cluster.run("report", "--cluster=test", "-o", "html").out()).contains("Load report for test<");
    }

    @Test
    void statsAgeByTheServersClock() {
        cluster.install();
        cluster.stats("a", 10, Duration.ZERO, "");
        cluster.clockAhead = Duration.ofHours(1);

        assertThat(cluster.run("top", "nodes").err()).contains("no agent has sent fresh stats");
    }

    @Test
    void aThrottledRequestIsSentAgain() {
        cluster.nextAnswers.add(answer(429, ""));

        assertThat(cluster.run("top", "nodes").exitCode()).isZero();
        assertThat(cluster.requests.get(1)).isEqualTo(cluster.requests.get(0));
    }

    @Test
    void aServerThatIsNoApiServerIsNamed() {
        cluster.nextAnswers.add(answer(200, "<html>"));

        cluster.run("top", "nodes").isOneErrorLine(1, "the server of prod does not answer as a Kubernetes API server");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "top nodes --sort-bye cpu | did you mean --sort-by?",
                "top nodes --sort-by heat | --sort-by takes one of name, load, cpu,",
                "top nods | nodes, pods or workloads, not 'nods'",
                "top nodes --node a | only top pods has --node",
                "top nodes -o html | only report has -o html",
                "top nodes -o yaml | 'yaml' is not one of table, json, csv, html and patch",
                "reprot | did you mean report?",
                "report --for 10 | '10' is not a duration such as 30s",
                "why | Missing required parameter: 'POD'",
                "check --context | Missing required parameter for option",
                "top nodes -sort-by cpu | Unknown option",
                "why a b | takes one pod",
                "-n shop | See kubectl loadline --help"
            })
    void aWrongCommandLineGetsOneLineAndAsksNoCluster(String line, String words) {
        cluster.run(line.split(" ")).isOneErrorLine(2, words);

        assertThat(cluster.requests).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"top nodes", "top pods", "top workloads", "why web", "check", "report"})
    void withNoRightsEachCommandSaysSo(String line) {
        cluster.install();
        cluster.forbidden.add("*");

        cluster.run(line.split(" ")).isOneErrorLine(1, "you may not");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--help", "top --help", "why -h", "check --help", "help report"})
    void helpHasExamples(String line) {
        var run = cluster.run(line.split(" "));

        assertThat(run.out()).contains("Usage: kubectl loadline", "Examples:", "--kubeconfig");
        assertThat(run.exitCode()).isZero();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "t | top", "top , | nodes pods workloads", "-n shop top n | nodes", "top nodes --so | --sort-by",
                "top nodes --sort-by=g | gap", "report -o h | html", "top pods -o , | csv json table",
                        "--context , | prod",
                "top pods --node , | a", "--user , | me", "why --tls | --tls-server-name", "why we | web-1-0"
            })
    void completesWords(String line, String expected) {
        cluster.deployment("web", 1, "a");
        String[] words = Arrays.stream(("__complete " + line).split(" "))
                .map(word -> word.replace(",", ""))
                .toArray(String[]::new);

        assertThat(cluster.run(words).lines()).containsExactly((expected + " :4").split(" "));
    }

    @Test
    void completionPrintsTheProgramThatIsPackaged() {
        assertThat(Path.of("src/main/bin/kubectl_complete-loadline"))
                .hasContent(cluster.run("completion").out());
    }

    private static Answer answer(int code, String body) {
        return new Answer(code, Map.of("retry-after", "0"), body.getBytes(UTF_8));
    }
}
