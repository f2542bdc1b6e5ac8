package dev.loadline.testbed.e2e;

import dev.loadline.testbed.browser.Chromium;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Skips a class where there is no Chromium, unless {@code e2e.required} is set: then it runs, and fails. */
final class NeedsChromium implements ExecutionCondition {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        if (Chromium.find().isPresent()
                || !System.getProperty("e2e.required", "false").equals("false")) {
            return ConditionEvaluationResult.enabled("Chromium is there, or required");
        }
        System.err.printf("Skipping %s: %s%n", context.getDisplayName(), Chromium.MISSING);
        return ConditionEvaluationResult.disabled(Chromium.MISSING);
    }
}
