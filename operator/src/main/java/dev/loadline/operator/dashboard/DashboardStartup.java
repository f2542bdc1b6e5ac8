package dev.loadline.operator.dashboard;

import dev.loadline.api.NodeResourceStats;
import dev.loadline.core.ClusterState;
import dev.loadline.core.decision.DecisionLog;
import dev.loadline.core.model.policy.InstallOptions;
import dev.loadline.operator.dashboard.api.DashboardData;
import dev.loadline.operator.dashboard.api.ReplicaStatus;
import dev.loadline.operator.dashboard.history.HistoryStore;
import dev.loadline.operator.disruption.ControllerReader;
import dev.loadline.operator.history.HistoryLoop;
import dev.loadline.operator.informer.Informers;
import dev.loadline.operator.kube.LeaderElection;
import io.fabric8.kubernetes.api.model.Node;
import io.quarkus.runtime.StartupEvent;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.HttpURLConnection;
import java.time.Clock;
import java.time.Instant;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Starts the history and the dashboard on every replica. */
@Singleton
class DashboardStartup {
    private static final Logger LOG = Logger.getLogger(DashboardStartup.class);

    private final Supplier<ReplicaStatus> replica;

    DashboardStartup(InstallOptions install, LeaderElection leadership, Informers all, Clock clock) {
        Instant startedAt = clock.instant();
        replica = () -> new ReplicaStatus(
                install.observeOnly(),
                leadership.isLeader(),
                all.synced(),
                Stream.of(Node.class, NodeResourceStats.class).allMatch(all::isCurrent),
                startedAt,
                all.stopped(),
                all.missing());
    }

    /** Quarkus would serve the chart library's WebJar on the metrics port, as it does all of META-INF/resources. */
    void hideWebJars(@Observes Router metricsPort) {
        metricsPort
                .route("/webjars/*")
                .handler(call -> call.response()
                        .setStatusCode(HttpURLConnection.HTTP_NOT_FOUND)
                        .end());
    }

    /** Labels and hints matter more than pages, so the operator carries on if the port cannot be had. */
    void start(
            @Observes StartupEvent event,
            DashboardConfig config,
            Vertx vertx,
            ClusterState cluster,
            DecisionLog decisions,
            HistoryLoop stored,
            ControllerReader controllers,
            Clock clock) {
        var history = new HistoryStore(clock);
        cluster.nodes().listen(history);
        var data = new DashboardData(cluster, history, stored::history, decisions, controllers::recent, replica, clock);
        new DashboardServer(vertx, data)
                .listen(config.host(), config.port())
                .onSuccess(port -> LOG.infof("The dashboard is on %s, port %s", config.host(), port))
                .onFailure(failure -> LOG.errorf(
                        "No dashboard: cannot listen on %s, port %s (%s). Check LOADLINE_DASHBOARD_HOST and _PORT",
                        config.host(), Integer.toString(config.port()), failure.getMessage()));
    }
}
