package dev.loadline.operator.place;

import dev.loadline.operator.model.NodeView;
import dev.loadline.operator.model.PodView;
import dev.loadline.operator.model.Sample;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Works out what pods will use, and so what load is still to come on a node. */
final class Forecaster {
    private final PlacementSettings settings;
    private final Catalog catalog;
    private final WorkloadHistory history;

    Forecaster(PlacementSettings settings, Catalog catalog) {
        this.settings = settings;
        this.catalog = catalog;
        this.history = new WorkloadHistory(settings.warmUp());
    }

    /** Learns from the node's sample, and returns the workloads whose estimates changed notably. */
    Set<WorkloadId> learn(NodeAccount account, Sample sample, Instant now) {
        var revised = new HashSet<WorkloadId>();
        Instant warmIfStartedBy = account.facts().sampleSeenAt().minus(settings.warmUp());
        for (var reading : new Measurements(account, sample).readings(warmIfStartedBy)) {
            if (history.learn(reading, now)) {
                revised.add(reading.workload());
            }
        }
        return revised;
    }

    int knownWorkloads() {
        return history.size();
    }

    Expectation expect(PodView pod, Instant now) {
        return expect(pod, Use.of(pod.resources().requests()).atLeast(Use.of(settings.guess())), now);
    }

    /** How much of a pod its node's load already holds. */
    Use measured(Resident resident) {
        return measuredPods(resident.account()).getOrDefault(resident, Use.NONE);
    }

    /** A pod is new until it has warmed up and a sample has come that can hold it. */
    boolean isNew(Resident resident, Instant now) {
        NodeAccount account = resident.account();
        return !resident.bound()
                || now.isBefore(warmAt(resident))
                || (account.sample() != null && account.facts().sampleSeenAt().isBefore(resident.since()));
    }

    Outlook outlookOf(NodeAccount account, Instant now) {
        Sample sample = account.sample();
        Use size = sample == null
                ? Use.of(account.node().capacity())
                : new Use(sample.cores(), (double) sample.memoryTotalBytes());
        Use requested = Use.NONE;
        var requestedSoon = new Claims(size);
        var newcomers = new ArrayList<Resident>();
        Instant validUntil = Instant.MAX;
        for (Resident resident : account.residents()) {
            Use requests = Use.of(resident.pod().resources().requests());
            if (resident.bound()) {
                requested = requested.plus(requests);
            } else {
                requestedSoon.add(resident.pod().namespace(), requests);
            }
            if (!resident.pod().deleting() && isNew(resident, now)) {
                newcomers.add(resident);
                Instant warmAt = warmAt(resident);
                validUntil = warmAt.isAfter(now) && warmAt.isBefore(validUntil) ? warmAt : validUntil;
            }
        }

        Map<Resident, Use> measured = newcomers.isEmpty() ? Map.of() : measuredPods(account);
        Use learned = Use.NONE;
        var claimed = new Claims(size);
        var doubts = new HashMap<WorkloadId, Use>();
        int newPods = 0;
        for (Resident resident : newcomers) {
            PodView pod = resident.pod();
            boolean sent = !resident.bound() || pod.hint() != null;
            // No guess is made for other people's pods: a new node's DaemonSets alone would fill it.
            Expectation expected = sent ? expect(pod, now) : expect(pod, Use.NONE, now);
            Use toCome = expected.use().atMost(size).beyond(measured.getOrDefault(resident, Use.NONE));
            Use learnedPart = expected.learnedPartOf(toCome);
            learned = learned.plus(learnedPart);
            claimed.add(pod.namespace(), toCome.beyond(learnedPart));
            doubts.merge(WorkloadId.orNamespace(pod), expected.doubt().atMost(toCome), Use::plus);
            newPods += sent ? 1 : 0;
        }
        Use load = sample == null ? requested : new Use(sample.usedCores(), (double) sample.memoryUsedBytes());
        NodeView node = account.node();
        return new Outlook(
                size,
                load,
                learned,
                claimed.done(),
                Map.copyOf(doubts),
                newPods,
                requested,
                Use.of(node.allocatable()).beyond(requested),
                requestedSoon.done(),
                node.maxPods() - account.residents().size(),
                validUntil);
    }

    private Expectation expect(PodView pod, Use guess, Instant now) {
        WorkloadId workload = WorkloadId.of(pod);
        Figures learned = workload == null ? Figures.UNKNOWN : history.estimate(workload, guess, now);
        return Expectation.of(
                catalog.optionsOf(pod), learned, guess, pod.resources().limits());
    }

    private Instant warmAt(Resident resident) {
        return resident.since().plus(settings.warmUp());
    }

    private static Map<Resident, Use> measuredPods(NodeAccount account) {
        Sample sample = account.sample();
        if (sample != null) {
            return new Measurements(account, sample).byResident();
        }
        return account.residents().stream()
                .filter(Resident::bound)
                .collect(Collectors.toMap(
                        resident -> resident,
                        resident -> Use.of(resident.pod().resources().requests())));
    }
}
