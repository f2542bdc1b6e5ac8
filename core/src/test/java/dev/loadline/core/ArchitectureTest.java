package dev.loadline.core;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.loadline.core.placement.Placement;
import dev.loadline.core.placement.cache.AssumedPods;
import dev.loadline.core.placement.cache.SchedulerCache;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String ROOT = "dev.loadline.core";
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(ROOT);

    /** So learning knows nothing of placement, and placement nothing of disruption. */
    @Test
    void aPartImportsOnlyWhatIsBelowIt() {
        var layers = layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture();
        for (String part : List.of(
                "common",
                "model",
                "cache",
                "decision",
                "nodeload",
                "usage",
                "sizing",
                "store",
                "placement",
                "disruption",
                "resize",
                "history")) {
            layers = layers.layer(part).definedBy(ROOT + "." + part + "..");
        }
        layers.layer("state")
                .definedBy(ROOT)
                .whereLayer("common")
                .mayNotAccessAnyLayer()
                .whereLayer("decision")
                .mayNotAccessAnyLayer()
                .whereLayer("model")
                .mayOnlyAccessLayers("common")
                .whereLayer("cache")
                .mayOnlyAccessLayers("common", "model")
                .whereLayer("nodeload")
                .mayOnlyAccessLayers("common", "model", "cache", "decision")
                .whereLayer("usage")
                .mayOnlyAccessLayers("common", "model", "cache")
                .whereLayer("sizing")
                .mayOnlyAccessLayers("common", "model", "cache", "usage")
                .whereLayer("store")
                .mayOnlyAccessLayers("common", "model", "usage", "sizing")
                .whereLayer("placement")
                .mayOnlyAccessLayers("common", "model", "cache", "usage", "sizing")
                .whereLayer("disruption")
                .mayOnlyAccessLayers("common", "model", "cache", "sizing", "placement", "state")
                .whereLayer("history")
                .mayOnlyAccessLayers("common", "model", "cache", "nodeload")
                .whereLayer("resize")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("state")
                .mayOnlyAccessLayers("common", "model", "cache", "usage", "sizing", "store", "placement")
                .check(CLASSES);
    }

    /** Frameworks are not on its class path at all. */
    @Test
    void thereIsNoClientAndNoFile() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.net..", "javax.net..", "java.nio.file..", "io.fabric8.kubernetes.client..")
                .check(CLASSES);
    }

    @Test
    void theTimeIsHandedIn() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .areAssignableTo(Clock.class)
                .orShould()
                .callMethod(InstantSource.class, "system")
                .orShould()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .check(CLASSES);
    }

    @Test
    void nothingStartsAThread() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Thread.class, Executor.class, Executors.class, CompletableFuture.class)
                .check(CLASSES);
    }

    @Test
    void aWhatIfHasNoWayToTheCache() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(Placement.class, AssumedPods.class, SchedulerCache.class)
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(SchedulerCache.class, AssumedPods.class)
                .check(CLASSES);
    }
}
