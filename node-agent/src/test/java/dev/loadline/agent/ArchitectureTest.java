package dev.loadline.agent;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** Data flows down this list, and a package imports only those above it. */
    private static final List<String> ORDER =
            List.of("model", "parse", "source", "compute", "monitor", "report", "kube", "http", "cli");

    private static final String[] PURE = packages(List.of("model", "parse", "compute", "report"));

    private static final Pattern IO = Pattern.compile("java\\.nio\\.file\\.(Files|FileSystems)\\..*"
            + "|java\\.io\\.(File|RandomAccessFile|Console)\\w*\\..*"
            + "|java\\.lang\\.(Process\\w*|Runtime|Thread)\\..*"
            + "|java\\.lang\\.System\\.(in|out|err|getenv|getProperty|exit)");
    private static final Pattern CLOCK = Pattern.compile("java\\.time\\.(\\w+\\.now|(Clock|InstantSource)\\..*)"
            + "|java\\.lang\\.System\\.(nanoTime|currentTimeMillis)");

    private static final JavaClasses AGENT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.loadline.agent");

    @Test
    void everyClassHasAPlaceInTheOrder() {
        classes().should().resideInAnyPackage(packages(ORDER)).check(AGENT);
    }

    @Test
    void aPackageImportsOnlyThoseAboveIt() {
        for (int below = 1; below < ORDER.size(); below++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(ORDER.subList(0, below)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(ORDER.subList(below, below + 1)))
                    .check(AGENT);
        }
    }

    @Test
    void purePackagesDoNoIoAndReadNoClock() {
        noClasses()
                .that()
                .resideInAnyPackage(PURE)
                .should()
                .accessTargetWhere(reaches(IO).or(reaches(CLOCK)))
                .check(AGENT);
    }

    @Test
    void purePackagesKnowNoClient() {
        noClasses()
                .that()
                .resideInAnyPackage(PURE)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.fabric8.kubernetes.client..",
                        "java.net..",
                        "javax.net..",
                        "java.nio.channels..",
                        "com.sun.net..")
                .check(AGENT);
    }

    private static DescribedPredicate<JavaAccess<?>> reaches(Pattern members) {
        return DescribedPredicate.describe(
                "it matches " + members.pattern(),
                access -> members.matcher(access.getTargetOwner().getName() + "." + access.getName())
                        .matches());
    }

    private static String[] packages(List<String> names) {
        return names.stream().map(name -> "dev.loadline.agent." + name + "..").toArray(String[]::new);
    }
}
