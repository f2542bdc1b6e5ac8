package dev.loadline.operator;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String ROOT = Settings.class.getPackageName();

    /** Every feature may import these. Each imports only those before it. */
    private static final List<String> SHARED = List.of("common", "kube", "decision", "policy", "cluster");

    /** Each feature, and the other features that it may import. */
    private static final Map<String, Set<String>> FEATURES = Map.ofEntries(
            entry("policy.status", Set.of()),
            entry("nodeload", Set.of()),
            entry("usage", Set.of()),
            entry("placement", Set.of("usage")),
            entry("scaledown", Set.of("placement")),
            entry("eviction", Set.of()),
            entry("guard", Set.of("eviction")),
            entry("rebalance", Set.of("placement", "eviction")),
            entry("dashboard", Set.of("placement", "usage", "nodeload", "rebalance")));

    /** These packages talk to the outside throughout. */
    private static final List<String> EDGE_PACKAGES =
            List.of("kube", "cluster.informer", "placement.webhook", "placement.annotation", "dashboard");

    /** Anywhere else, a class is pure unless it is a bean or is named here. */
    private static final Set<String> EDGE_CLASSES = Set.of(
            "Main",
            "Settings",
            "StatsViews",
            "NodeCleanup",
            "DeletionCostCleanup",
            "CachedMoveFacts",
            "Rebalancer",
            "Placement",
            "PlacementConfig",
            "GaugeRows",
            "WorkloadStatsConfig");

    private static final DescribedPredicate<JavaClass> EDGE = describe("are at the edge", ArchitectureTest::isEdge);

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackagesOf(Settings.class);

    @Test
    void everyClassIsSharedOrBelongsToAFeature() {
        assertThat(CLASSES)
                .filteredOn(type -> !type.getPackageName().equals(ROOT))
                .allSatisfy(type -> assertThat(partOf(type)).as(type.getName()).isNotEmpty());
    }

    @Test
    void aPartImportsOnlyWhatIsBelowIt() {
        for (String part :
                Stream.concat(SHARED.stream(), FEATURES.keySet().stream()).toList()) {
            Set<String> allowed =
                    new HashSet<>(SHARED.contains(part) ? SHARED.subList(0, SHARED.indexOf(part)) : SHARED);
            allowed.addAll(FEATURES.getOrDefault(part, Set.of()));
            allowed.addAll(List.of(part, ""));
            noClasses()
                    .that(describe("are in " + part, type -> partOf(type).equals(part)))
                    .should()
                    .dependOnClassesThat(describe("are not in " + allowed, type -> !allowed.contains(partOf(type))))
                    .check(CLASSES);
        }
    }

    @Test
    void onlyPlacementReachesIntoItsSubpackages() {
        noClasses()
                .that()
                .resideOutsideOfPackage(ROOT + ".placement..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(ROOT + ".placement.*..")
                .check(CLASSES);
    }

    @Test
    void theCoreUsesNoIoAndNoClient() {
        noClasses()
                .that(not(EDGE))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "java.io..",
                        "java.net..",
                        "java.nio.file..",
                        "io.fabric8.kubernetes.client..",
                        "io.javaoperatorsdk..",
                        "io.quarkus..",
                        "io.vertx..",
                        "io.micrometer..",
                        "org.jboss..",
                        "jakarta..")
                .orShould()
                .dependOnClassesThat(EDGE)
                .check(CLASSES);
    }

    @Test
    void theCoreReadsNoClock() {
        noClasses()
                .that(not(EDGE))
                .should()
                .dependOnClassesThat()
                .areAssignableTo(Clock.class)
                .orShould()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .check(CLASSES);
    }

    private static boolean isEdge(JavaClass type) {
        return type.getEnclosingClass()
                .map(ArchitectureTest::isEdge)
                .orElseGet(() -> type.getPackageName().startsWith(ROOT)
                        && (type.isAnnotatedWith(Singleton.class)
                                || EDGE_CLASSES.contains(type.getSimpleName())
                                || EDGE_PACKAGES.stream().anyMatch(name -> isIn(type, name))));
    }

    /** Empty for the root package and for libraries. */
    private static String partOf(JavaClass type) {
        return Stream.concat(FEATURES.keySet().stream(), SHARED.stream())
                .filter(name -> isIn(type, name))
                .findFirst()
                .orElse("");
    }

    private static boolean isIn(JavaClass type, String name) {
        return (type.getPackageName() + ".").startsWith(ROOT + "." + name + ".");
    }
}
