package dev.loadline.core.model.constraint;

import dev.loadline.core.common.Selector;
import org.jspecify.annotations.Nullable;

/**
 * A topology spread constraint.
 *
 * @param required {@code DoNotSchedule}, as against {@code ScheduleAnyway}
 * @param pods null selects no pod
 */
public record SpreadRule(
        String topologyKey,
        int maxSkew,
        boolean required,
        @Nullable Selector pods,
        int minDomains,
        boolean honoursAffinity,
        boolean honoursTaints) {}
