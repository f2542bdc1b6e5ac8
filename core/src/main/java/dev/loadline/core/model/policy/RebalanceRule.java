package dev.loadline.core.model.policy;

import java.time.Duration;

/**
 * What a policy does about a node that stays overloaded.
 *
 * @param action never {@code EVICT} unless the installation allows moves
 */
public record RebalanceRule(GuardRules.Action action, Duration after, boolean scaleDown, boolean scaleUp) {}
