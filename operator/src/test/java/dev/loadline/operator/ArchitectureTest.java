package dev.loadline.operator;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaCall;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.properties.HasOwner;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.loadline.core.cache.Listers;
import dev.loadline.core.cache.NodeCache;
import dev.loadline.core.cache.PodCache;
import dev.loadline.core.placement.Placement;
import dev.loadline.core.usage.WorkloadUsageHistory;
import dev.loadline.operator.kube.LeaderElection;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String ROOT = Settings.class.getPackageName();
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(ROOT);

    @Test
    void thePackagesFormNoCycle() {
        slices().matching(ROOT + ".(*)..").should().beFreeOfCycles().check(CLASSES);
    }

    /** The others that ask only report who leads, or forget what a leader knew. */
    @Test
    void onlyTheGateSaysWhetherToWrite() {
        noClasses()
                .that()
                .haveNameNotMatching(
                        ".*[.](WriteGate|ClusterInformers|AllocatorLoop|PodHintReconciler|DashboardStartup|NodeMetrics|\\w+Log|\\w+Reporter|LeaderElection.*)")
                .should()
                .callMethod(LeaderElection.class, "isLeader")
                .check(CLASSES);
    }

    @Test
    void theCoreIsWiredOnlyByItself() {
        noClasses()
                .should()
                .callConstructorWhere(
                        JavaCall.Predicates.target(HasOwner.Predicates.With.owner(JavaClass.Predicates.belongToAnyOf(
                                NodeCache.class,
                                PodCache.class,
                                Listers.class,
                                Placement.class,
                                WorkloadUsageHistory.class))))
                .check(CLASSES);
    }
}
