package dev.loadline.agent.http;

import dev.loadline.agent.model.Snapshot;
import java.io.OutputStream;

/** What /metrics serves. */
public final class Metrics {
    private Metrics() {}

    /** How often the stats object was written, and how often that failed. */
    public record Writes(long succeeded, long failed) {}

    public static void write(Snapshot snapshot, Writes writes, OutputStream stream) {
        var out = new Exposition(stream);
        out.metric("agent_status_writes_total", "Writes of the stats object.")
                .value(Exposition.labels("result", "success"), writes.succeeded())
                .value(Exposition.labels("result", "failure"), writes.failed());
        HostMetrics.write(snapshot, out);
        PodMetrics.write(snapshot.pods(), out);
        out.flush();
    }
}
