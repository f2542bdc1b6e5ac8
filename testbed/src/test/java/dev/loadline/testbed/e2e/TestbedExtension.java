package dev.loadline.testbed.e2e;

import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.cluster.ControlPlaneBinaries;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestWatcher;

/** Starts a testbed when it is first asked for. JUnit closes it after its class, or the shared one after the last. */
final class TestbedExtension implements ExecutionCondition, ParameterResolver, TestWatcher {
    private static final ExtensionContext.Namespace NAMESPACE = ExtensionContext.Namespace.create(Testbed.class);
    private static final String SHARED = "shared";

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        try {
            return ConditionEvaluationResult.enabled(
                    "Programs in " + ControlPlaneBinaries.find().searchPath());
        } catch (ControlPlaneBinaries.Unavailable e) {
            if (!System.getProperty("e2e.required", "false").equals("false")) {
                throw e;
            }
            System.err.printf("Skipping %s: %s%n", context.getDisplayName(), e.getMessage());
            return ConditionEvaluationResult.disabled(e.getMessage());
        }
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Testbed.class;
    }

    @Override
    public Testbed resolveParameter(ParameterContext parameter, ExtensionContext context) {
        if (isShared(context)) {
            return context.getRoot()
                    .getStore(NAMESPACE)
                    .getOrComputeIfAbsent(SHARED, key -> startShared(), Testbed.class);
        }
        var ofClass = context;
        while (ofClass.getTestMethod().isPresent()) {
            ofClass = ofClass.getParent().orElseThrow();
        }
        var name = ofClass.getRequiredTestClass().getSimpleName();
        return ofClass.getStore(NAMESPACE)
                .getOrComputeIfAbsent(Testbed.class, key -> Testbed.start(name), Testbed.class);
    }

    @Override
    public void testFailed(ExtensionContext context, Throwable cause) {
        var testbed = context.getStore(NAMESPACE).get(isShared(context) ? SHARED : Testbed.class, Testbed.class);
        if (testbed != null) {
            System.err.printf("%s failed. The cluster's logs are in %s%n", context.getDisplayName(), testbed.dir());
        }
    }

    private static boolean isShared(ExtensionContext context) {
        return context.getRequiredTestClass().getAnnotation(EndToEnd.class).shared();
    }

    private static Testbed startShared() {
        var bed = Testbed.start(SHARED);
        bed.install(
                Shop.PATIENT_WEBHOOK,
                "operator.fallAfter=1s",
                "hints.schedulers={default-scheduler,second}",
                // Or the chart's own pods would take room on the first test's nodes.
                "operator.nodeSelector.pool=none");
        bed.startOperator();
        return bed;
    }
}
