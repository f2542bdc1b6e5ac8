package dev.loadline.core.placement.cache;

import dev.loadline.core.common.CpuAndMemory;
import dev.loadline.core.model.pod.HintOptions;
import dev.loadline.core.model.pod.PodResources;
import dev.loadline.core.usage.UsageEstimate;
import org.jspecify.annotations.Nullable;

/**
 * What a pod will use, and how that is known.
 *
 * @param uncertainty how much more a guess may turn out to be: as much again, within the limits
 */
public record ExpectedUsage(CpuAndMemory use, CpuAndMemory uncertainty, Source cpuSource, Source memorySource) {
    /** Pods that use this share of the guess are as likely to be working as to be waiting for their work. */
    private static final double WORKING_SHARE = 0.1;

    public enum Source {
        ANNOTATION("as annotated"),
        WORKLOAD("as its workload does"),
        WORKLOAD_START("as its workload does while it starts"),
        LOWERED_GUESS("a guess, lowered by the little seen of its workload"),
        GUESS("a guess");

        private final String words;

        Source(String words) {
            this.words = words;
        }

        public String words() {
            return words;
        }

        boolean learned() {
            return this == WORKLOAD || this == WORKLOAD_START;
        }

        boolean guessed() {
            return this == GUESS || this == LOWERED_GUESS;
        }
    }

    private record Amount(double value, Source source) {
        /** {@code least} is how far the guess has given way to a lower figure that was learned. */
        static Amount of(@Nullable Double annotated, @Nullable Double learned, double least, double guess) {
            if (annotated != null) {
                return new Amount(annotated, Source.ANNOTATION);
            }
            if (learned == null) {
                return new Amount(guess, Source.GUESS);
            }
            return learned >= least
                    ? new Amount(learned, Source.WORKLOAD)
                    : new Amount(least, least == guess ? Source.GUESS : Source.LOWERED_GUESS);
        }
    }

    /**
     * The annotation, else what was learned, else the guess; and never more than the limits.
     *
     * @param starting whether the pod has its start ahead of it, or is in it
     */
    static ExpectedUsage of(
            HintOptions options, UsageEstimate estimate, boolean starting, CpuAndMemory guess, PodResources resources) {
        CpuAndMemory limits = resources.limits();
        CpuAndMemory.Partial learned = starting ? estimate.starting() : estimate.running();
        CpuAndMemory capped = guess.atMost(limits);
        // Pods may idle before they work, so the guess gives way only as they are seen for longer, or seen to work.
        CpuAndMemory least = capped.times(1 - estimate.evidence());
        double leastCores = Math.min(
                least.cores(),
                Math.max(
                        resources.requests().cores(),
                        capped.cores() * chanceOfIdling(learned.cores(), capped.cores())));
        var cpu = Amount.of(options.expectedCores(), learned.cores(), leastCores, capped.cores());
        var memory = Amount.of(options.expectedBytes(), learned.bytes(), least.bytes(), capped.bytes());
        CpuAndMemory use = new CpuAndMemory(cpu.value(), memory.value()).atMost(limits);
        CpuAndMemory guessed = guessedPart(use, cpu.source(), memory.source());
        boolean ofStart = starting && estimate.costlyStart() && cpu.source() == Source.WORKLOAD;
        return new ExpectedUsage(
                use,
                guessed.atMost(limits.minus(use)),
                ofStart ? Source.WORKLOAD_START : cpu.source(),
                memory.source());
    }

    private static double chanceOfIdling(@Nullable Double seenCores, double guessCores) {
        double working = seenCores == null || guessCores == 0 ? 0 : seenCores / (WORKING_SHARE * guessCores);
        return 1 / (1 + Math.pow(working, 4));
    }

    /** The part of its use that is no guess. */
    public CpuAndMemory known() {
        return use.minus(guessedPartOf(use));
    }

    /** The part of an amount that is only a guess. */
    public CpuAndMemory guessedPartOf(CpuAndMemory amount) {
        return guessedPart(amount, cpuSource, memorySource);
    }

    private static CpuAndMemory guessedPart(CpuAndMemory amount, Source cpuSource, Source memorySource) {
        return new CpuAndMemory(cpuSource.guessed() ? amount.cores() : 0, memorySource.guessed() ? amount.bytes() : 0);
    }

    /** The part of an amount that rests on measurements of the workload. */
    CpuAndMemory learnedPartOf(CpuAndMemory amount) {
        return new CpuAndMemory(cpuSource.learned() ? amount.cores() : 0, memorySource.learned() ? amount.bytes() : 0);
    }
}
