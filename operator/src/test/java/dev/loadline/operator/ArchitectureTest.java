package dev.loadline.operator;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** A package imports only those before it. */
    private static final List<String> ORDER = List.of(
            "model",
            "policy",
            "assess",
            "allocate",
            "place",
            "guard",
            "state",
            "write",
            "control",
            "webhook",
            "dashboard");

    private static final List<String> PURE = ORDER.subList(0, ORDER.indexOf("state"));
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackagesOf(Settings.class);

    @Test
    void everyPackageHasAPlaceInTheOrder() {
        assertThat(CLASSES.getPackage(Settings.class.getPackageName()).getSubpackages())
                .allSatisfy(found -> assertThat(ORDER).contains(found.getRelativeName()));
    }

    @Test
    void dataFlowsOneWay() {
        for (int i = 1; i < ORDER.size(); i++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(ORDER.subList(0, i)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(List.of(ORDER.get(i))))
                    .check(CLASSES);
        }
    }

    @Test
    void decisionsUseNoIoAndNoClient() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(PURE))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "java.io..",
                        "java.net..",
                        "java.nio.file..",
                        "io.fabric8.kubernetes.client..",
                        "io.quarkus..",
                        "io.vertx..",
                        "io.micrometer..",
                        "org.jboss..",
                        "jakarta..")
                .check(CLASSES);
    }

    @Test
    void decisionsReadNoClock() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(PURE))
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

    private static String[] packages(List<String> names) {
        return names.stream()
                .map(name -> "dev.loadline.operator." + name + "..")
                .toArray(String[]::new);
    }
}
