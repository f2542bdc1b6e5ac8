package dev.loadline.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.loadline.api.Keys;
import dev.loadline.cli.cluster.Install;
import dev.loadline.cli.cluster.Reads;
import dev.loadline.cli.kube.ApiRefusal;
import dev.loadline.cli.kube.Json;
import dev.loadline.cli.kube.Kind;
import dev.loadline.core.common.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Whether a replica holds the lease, and still follows the cluster. */
final class LeaderCheck {
    private static final String NAME = "Leader";
    private static final String VIEWS = "Views";

    /** The API server's times are in whole seconds. */
    private static final Duration SLACK = Duration.ofSeconds(2);

    private LeaderCheck() {}

    static List<Finding> run(Reads reads, Install install) {
        try {
            Optional<JsonNode> lease = reads.api().get(Kind.LEASES.in(install.namespace()), install.lease());
            return judge(
                    lease.orElse(MissingNode.getInstance()),
                    install,
                    reads.api().now());
        } catch (ApiRefusal e) {
            String why = e.forbidden()
                    ? "you may not get the lease %s/%s".formatted(install.namespace(), install.lease())
                    : String.valueOf(e.getMessage());
            return List.of(Finding.notChecked(NAME, why), Finding.notChecked(VIEWS, why));
        }
    }

    private static List<Finding> judge(JsonNode lease, Install install, Instant now) {
        String holder = lease.at("/spec/holderIdentity").asText("").replaceFirst("_.*", "");
        Duration duration =
                Duration.ofSeconds(lease.at("/spec/leaseDurationSeconds").asLong());
        Optional<Duration> age = Json.lastWritten(lease, "spec", "renewTime").map(at -> Duration.between(at, now));
        // A leader that stops gives the lease back by cutting it to one second.
        if (holder.isEmpty() || duration.toSeconds() <= 1 || age.isEmpty()) {
            return noLeader(
                    "no replica holds the lease %s/%s".formatted(install.namespace(), install.lease()), install);
        }
        if (age.get().compareTo(duration.plus(SLACK)) > 0) {
            return noLeader("%s last renewed its lease %s ago".formatted(holder, Words.age(age.get())), install);
        }
        String stopped =
                lease.at("/metadata/annotations").path(Keys.STOPPED_VIEWS).asText("");
        return List.of(
                Finding.ok(NAME, holder + " holds the lease"),
                stopped.isBlank()
                        ? Finding.ok(VIEWS, "the leader follows the cluster")
                        : Finding.failed(
                                VIEWS,
                                "the leader has stopped following %s, and gives no hints meanwhile"
                                        .formatted(stopped.replace(",", ", ")),
                                stoppedViewsWayOut(install)));
    }

    static String stoppedViewsWayOut(Install install) {
        return "The operator's log says why it cannot list them, and helm upgrade puts back a missing right: "
                + install.logs("operator");
    }

    private static List<Finding> noLeader(String why, Install install) {
        return List.of(
                Finding.failed(
                        NAME,
                        "no live leader: " + why,
                        "See why the operator does not run: kubectl get pods -n %s; %s"
                                .formatted(install.namespace(), install.logs("operator"))),
                Finding.notChecked(VIEWS, "there is no leader"));
    }
}
