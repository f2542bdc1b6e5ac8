package dev.loadline.core.usage;

import dev.loadline.core.cache.WorkloadOwners;
import dev.loadline.core.model.pod.PodHealth;
import dev.loadline.core.model.pod.PodView;
import dev.loadline.core.model.stats.Sample;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What the pods of every workload use, in bounded memory. Any thread may call it, and one that reads every workload
 * holds up no other.
 */
public final class WorkloadUsageHistory {
    /** A workload is forgotten this long after its last pod, so a weekly job is remembered. */
    public static final Duration KEEP = Duration.ofDays(8);

    public static final int DEFAULT_CAPACITY = 20_000;

    /** A change of use has 97% of its effect on the estimate after five of these. */
    private static final double MAX_RECENT_HALF_LIFE_SECONDS = 180;

    private final Map<WorkloadId, WorkloadModel> models = new ConcurrentHashMap<>();
    private final RunningPods pods = new RunningPods();
    private final double recentHalfLifeSeconds;
    private final int capacity;
    private volatile @Nullable WorkloadOwners owners;

    /** A workload, and about how many cores its pods use in all, with memory counted in. */
    public record Weighed(WorkloadId workload, double weight) {}

    /** Where pods warm up quickly, the estimate follows a change of use more quickly too. */
    public WorkloadUsageHistory(Duration warmUp, int capacity) {
        recentHalfLifeSeconds = Math.max(1, Math.min(MAX_RECENT_HALF_LIFE_SECONDS, 1.5 * (double) warmUp.toSeconds()));
        this.capacity = capacity;
    }

    /** Adds a reading of one pod, and says whether the estimate changed notably. */
    public boolean learn(Reading reading, Instant now) {
        return learn(reading, MeasuredReplicas.ONE, now);
    }

    boolean learn(Reading reading, MeasuredReplicas measured, Instant now) {
        return liveOrNew(reading.workload(), now).learn(reading, measured, pods.of(reading.workload()), now);
    }

    /** Adds what a report says of each container, if the workload is known. */
    void learn(WorkloadId workload, Sample.WorkloadUse entry, @Nullable PodView newest, Instant now) {
        WorkloadModel model = live(workload, now);
        if (model != null) {
            model.learn(entry, newest, pods.of(workload), now);
        }
    }

    /** Returns how much the container is taken to have wanted, or nothing if the kill was known. */
    OptionalDouble learn(WorkloadId workload, PodView pod, PodHealth.MemoryKill kill, boolean news, Instant now) {
        return liveOrNew(workload, now).learn(pod, kill, news, now);
    }

    /** From now on, a Job that no CronJob made is forgotten an hour after it has gone. */
    public void followJobs(WorkloadOwners known) {
        owners = known;
    }

    /** Takes the changes of {@code PodCache}, one at a time. */
    public void podChanged(@Nullable PodView before, @Nullable PodView after) {
        WorkloadId was = before != null && RunningPods.counts(before) ? WorkloadId.of(before) : null;
        WorkloadId is = after != null && RunningPods.counts(after) ? WorkloadId.of(after) : null;
        if (after != null && is != null) {
            pods.add(is, after, 1);
            // A short Job may be gone before it is reported.
            WorkloadModel model = was == null ? models.get(is) : null;
            if (model != null) {
                model.noteRequests(pods.of(is));
            }
        }
        if (before != null && was != null) {
            pods.add(was, before, -1);
            WorkloadModel model = models.get(was);
            if (is == null && model != null) {
                model.podEnded(before.origin().shape(), before.uid());
            } else if (after != null && model != null && was.equals(is)) {
                model.podResized(before.origin().shape(), after.origin().shape());
            }
        }
    }

    /** As far as it holds for a pod with these requests. */
    public UsageEstimate estimate(PodView pod, Instant now) {
        WorkloadId workload = WorkloadId.of(pod);
        WorkloadModel model = workload == null ? null : live(workload, now);
        return model == null
                ? UsageEstimate.UNKNOWN
                : model.estimate(pod.origin().shape(), pod.written().requests());
    }

    /** Whatever the pod requests. */
    public UsageEstimate estimate(WorkloadId workload, String shape, Instant now) {
        WorkloadModel model = live(workload, now);
        return model == null ? UsageEstimate.UNKNOWN : model.estimate(shape, null);
    }

    public Optional<WorkloadFigures> figures(WorkloadId workload, Instant now) {
        return Optional.ofNullable(live(workload, now)).map(model -> model.figures(pods.of(workload), now));
    }

    /** Every workload that is known, in no order. Those that have had no pod for too long are forgotten here. */
    public List<Weighed> weighed(Instant now) {
        var weighed = new ArrayList<Weighed>(models.size());
        models.forEach((workload, model) -> {
            if (live(workload, now) != null) {
                weighed.add(new Weighed(workload, model.weight(pods.total(workload), now)));
            }
        });
        return weighed;
    }

    /** Takes stored figures in place of what was learned here. */
    public void restore(WorkloadFigures figures, Instant now) {
        put(figures.workload(), WorkloadModel.of(figures, now, recentHalfLifeSeconds), now);
    }

    /** Whether what is known here goes back at least to that time. */
    public boolean observedSince(WorkloadId workload, Instant time) {
        WorkloadModel model = models.get(workload);
        return model != null && !model.observedSince().isAfter(time);
    }

    public void forgetIfItHasNoPods(WorkloadId workload) {
        if (pods.total(workload) == 0) {
            models.remove(workload);
        }
    }

    public int size() {
        return models.size();
    }

    private @Nullable WorkloadModel live(WorkloadId workload, Instant now) {
        WorkloadModel model = models.get(workload);
        if (model != null && isOver(workload, now.getEpochSecond() - model.lastPodSecond(), now)) {
            models.remove(workload, model);
            return null;
        }
        return model;
    }

    private boolean isOver(WorkloadId workload, long idleSeconds, Instant now) {
        if (idleSeconds < WorkloadOwners.REMEMBERED.toSeconds() || pods.total(workload) > 0) {
            return false;
        }
        WorkloadOwners jobs = owners;
        return idleSeconds > KEEP.toSeconds()
                || (jobs != null
                        && workload.name().startsWith("Job/")
                        && !jobs.existedLately(workload.namespace(), workload.name(), now));
    }

    private WorkloadModel liveOrNew(WorkloadId workload, Instant now) {
        WorkloadModel model = live(workload, now);
        if (model == null) {
            model = new WorkloadModel(workload, now, recentHalfLifeSeconds, List.of());
            put(workload, model, now);
        }
        return model;
    }

    /** When full it forgets the lightest twentieth, so that it seldom has to sort. */
    private void put(WorkloadId workload, WorkloadModel model, Instant now) {
        if (models.size() >= capacity && !models.containsKey(workload)) {
            weighed(now).stream()
                    .sorted(Comparator.comparingDouble(Weighed::weight))
                    .limit(Math.max(1, capacity / 20))
                    .forEach(light -> models.remove(light.workload()));
        }
        models.put(workload, model);
    }
}
