package dev.loadline.core.disruption.plan;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.PodView;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Picks the next pod to move. It goes only by what is left to shed, so a plan that is made again after its first move
 * goes on as it was.
 */
final class PodChoice {
    private PodChoice() {}

    /** {@code overRequests} is how far it is over them, in points of its node, in what overloads that. */
    record Candidate(PodView pod, CpuAndMemory use, double overRequests) {}

    /**
     * Of the lowest priorities that are enough together, and within a priority of those over their requests: the lightest
     * pod that is enough alone, or else the one that helps most. Absent if all of them together are not enough.
     */
    static Optional<Candidate> next(List<Candidate> candidates, CpuAndMemory excess, CpuAndMemory size) {
        List<Candidate> lowestFirst = candidates.stream()
                .filter(candidate -> share(candidate.use().atMost(excess), size) > 0)
                .sorted(Comparator.comparingInt(
                                (Candidate candidate) -> candidate.pod().priority())
                        .thenComparing(candidate -> candidate.pod().fullName()))
                .toList();
        CpuAndMemory total = CpuAndMemory.NONE;
        for (Candidate candidate : lowestFirst) {
            total = total.plus(candidate.use());
            if (covers(total, excess)) {
                int highest = candidate.pod().priority();
                return pick(
                        lowestFirst.stream()
                                .filter(each -> each.pod().priority() <= highest && !waitsForAnother(each, lowestFirst))
                                .toList(),
                        excess,
                        size);
            }
        }
        return Optional.empty();
    }

    static boolean covers(CpuAndMemory shed, CpuAndMemory excess) {
        return excess.minus(shed).equals(CpuAndMemory.NONE);
    }

    static boolean waitsForAnother(Candidate candidate, List<Candidate> others) {
        return candidate.overRequests() == 0
                && others.stream()
                        .anyMatch(other -> other.overRequests() > 0
                                && other.pod().priority() == candidate.pod().priority());
    }

    private static Optional<Candidate> pick(List<Candidate> candidates, CpuAndMemory excess, CpuAndMemory size) {
        return candidates.stream()
                .filter(candidate -> covers(candidate.use(), excess))
                .min(Comparator.comparingDouble(candidate -> share(candidate.use(), size)))
                .or(() -> candidates.stream()
                        .max(Comparator.comparingDouble(
                                candidate -> share(candidate.use().atMost(excess), size))));
    }

    static double share(CpuAndMemory amount, CpuAndMemory size) {
        Load load = Load.of(amount, size);
        return load.cpuPercent() + load.memoryPercent();
    }
}
