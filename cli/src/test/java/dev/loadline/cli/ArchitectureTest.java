package dev.loadline.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String CLI = Main.class.getPackageName();
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("Test") && !location.contains("FakeCluster"))
            .importPackages(CLI);

    @Test
    void onlyTheKubePackageTalksToTheOutside() {
        noClasses()
                .that()
                .resideInAPackage(CLI + "..")
                .and()
                .resideOutsideOfPackage(CLI + ".kube")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.net..", "javax.net..", "io.fabric8.kubernetes.client..")
                .check(CLASSES);
    }

    @Test
    void thePackagesFormNoCycle() {
        slices().matching(CLI + ".(*)..").should().beFreeOfCycles().check(CLASSES);
    }
}
