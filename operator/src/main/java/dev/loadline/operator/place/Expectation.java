package dev.loadline.operator.place;

import dev.loadline.operator.model.Amounts;
import dev.loadline.operator.model.HintOptions;
import org.jspecify.annotations.Nullable;

/** What a pod will use, and how that is known. */
record Expectation(Use use, Source cpuSource, Source memorySource) {

    enum Source {
        ANNOTATION("as annotated"),
        WORKLOAD("as its workload does"),
        GUESS("a guess");

        private final String words;

        Source(String words) {
            this.words = words;
        }

        static Source of(@Nullable Double annotated, @Nullable Double learned) {
            if (annotated != null) {
                return ANNOTATION;
            }
            return learned == null ? GUESS : WORKLOAD;
        }

        String words() {
            return words;
        }
    }

    /** The annotation, else what was learned, else the guess; and never more than the limits. */
    static Expectation of(HintOptions options, Figures learned, Use guess, Amounts limits) {
        var annotated = new Figures(options.expectedCores(), options.expectedBytes());
        return new Expectation(
                annotated.orElse(learned.orElse(guess)).atMost(Use.of(limits)),
                Source.of(annotated.cores(), learned.cores()),
                Source.of(annotated.bytes(), learned.bytes()));
    }

    /** The part of an amount that rests on measurements of the workload. */
    Use learnedPartOf(Use amount) {
        return new Use(
                cpuSource == Source.WORKLOAD ? amount.cores() : 0,
                memorySource == Source.WORKLOAD ? amount.bytes() : 0);
    }
}
