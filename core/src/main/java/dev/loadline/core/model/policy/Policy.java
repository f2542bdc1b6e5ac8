package dev.loadline.core.model.policy;

import dev.loadline.core.common.Selector;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A LoadPolicy with its defaults filled in.
 *
 * @param problems what was wrong with it, and what is used instead
 */
public record Policy(
        String name,
        long generation,
        Selector selector,
        int priority,
        boolean dryRun,
        Thresholds cpu,
        Thresholds memory,
        int pressureOverloadedPercent,
        int hysteresis,
        Duration staleAfter,
        Set<PublishedLabel> publishLabels,
        TaintRule taint,
        @Nullable Integer cpuTotalMHz,
        GuardRules guards,
        HintRule hints,
        RebalanceRule rebalance,
        List<String> problems) {}
