package dev.loadline.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChartCrdsTest {
    private static final Path TEMPLATES = Path.of("../helm/loadline/templates/crds");

    @ParameterizedTest
    @ValueSource(
            classes = {
                NodeResourceStats.class,
                LoadPolicy.class,
                NodeMonitor.class,
                WorkloadResourceStats.class,
                ClusterResourceStats.class
            })
    void theChartHoldsWhatTheJavaTypesGenerate(Class<? extends HasMetadata> type) throws IOException {
        Path template = TEMPLATES.resolve(HasMetadata.getPlural(type) + ".yaml");
        String generated = CrdYaml.of(type);
        if (Boolean.getBoolean("crds.update")) {
            Files.createDirectories(TEMPLATES);
            Files.writeString(template, generated);
        }

        assertThat(template).as("run: %s", CrdYaml.UPDATE_COMMAND).content().isEqualToNormalizingNewlines(generated);
        assertThat(generated.lines().filter(line -> !line.startsWith("# {{"))).noneMatch(line -> line.contains("{{"));
    }
}
