package dev.loadline.testbed.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.loadline.api.Keys;
import dev.loadline.testbed.process.Checkout;
import dev.loadline.testbed.process.Disk;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** What was written against a release still works. {@link CompatibilityIT} has what only running programs show. */
class CompatibilityTest {
    private static final Pattern FLAG_DEFAULT = Pattern.compile("Default: (\\S+?)\\.?$");
    /** Their defaults follow what the programs are measured to need. */
    private static final Pattern SIZING = Pattern.compile("^\\.(agent|operator)\\.(jvmFlags|resources)\\b");

    @Test
    void crdsKeepTheirNamesFieldsTypesAndDefaults() throws IOException {
        var schemas = new SchemaFacts();
        var facts = new ArrayList<String>();
        try (Stream<Path> files = Files.list(Checkout.chart().resolve("templates/crds"))) {
            for (Path file : files.toList()) {
                JsonNode spec = JsonFacts.documents(file).get(0).get("spec");
                String kind = spec.at("/names/kind").asText();
                facts.add(kind + " has scope " + spec.get("scope").asText());
                JsonFacts.values(spec.get("names")).forEach(name -> facts.add(kind + " has names" + name));
                for (JsonNode version : spec.get("versions")) {
                    if (version.get("served").asBoolean()
                            && version.get("name").asText().equals("v1alpha1")) {
                        facts.add(kind + " is served in " + spec.get("group").asText() + "/v1alpha1");
                        version.path("subresources")
                                .fieldNames()
                                .forEachRemaining(name -> facts.add(kind + " has subresource " + name));
                        version.path("additionalPrinterColumns")
                                .forEach(column -> facts.add("%s prints %s from %s"
                                        .formatted(kind, column.get("name"), column.get("jsonPath"))));
                        schemas.add(kind, version.at("/schema/openAPIV3Schema"));
                    }
                }
            }
        }
        facts.addAll(schemas.offers());

        assertSchemaKept("crd", facts, schemas);
    }

    @Test
    void helmValuesKeepTheirNamesTypesAndDefaults() throws IOException {
        var schema = new SchemaFacts();
        schema.add(
                "values",
                new ObjectMapper()
                        .readTree(Checkout.chart().resolve("values.schema.json").toFile()));
        var facts = new ArrayList<>(schema.offers());
        JsonFacts.values(JsonFacts.documents(Checkout.chart().resolve("values.yaml"))
                        .get(0))
                .stream()
                .filter(value -> !SIZING.matcher(value).find())
                .forEach(value -> facts.add("values" + value));

        assertSchemaKept("helm", facts, schema);
    }

    @ParameterizedTest
    @MethodSource("dev.loadline.testbed.compatibility.StoredFiles#all")
    void theChartKnowsEveryValueOfAReleasedValuesFile(StoredFiles release) throws IOException {
        var schema = new SchemaFacts();
        schema.add(
                "",
                new ObjectMapper()
                        .readTree(Checkout.chart().resolve("values.schema.json").toFile()));
        var known = schema.offers().stream().map(fact -> fact.split(" ")[0]).toList();

        var stored = JsonFacts.values(JsonFacts.documents(release.values()).get(0)).stream()
                // What is inside these is Kubernetes's to define.
                .map(value -> value.split(" ")[0].replaceFirst("(\\[]|\\.requests|\\.limits|Labels)\\..*", "$1"));
        assertThat(stored).isNotEmpty().isSubsetOf(known);
    }

    @ParameterizedTest
    @MethodSource("dev.loadline.testbed.compatibility.StoredFiles#all")
    void aStoredResourceIsReadAndWrittenBackWhole(StoredFiles release) throws ClassNotFoundException {
        var serialization = new KubernetesSerialization();
        assertThat(release.objects()).isNotEmpty();
        for (JsonNode stored : release.objects()) {
            Class<?> type =
                    Class.forName("dev.loadline.api." + stored.get("kind").asText());
            Object read = serialization.unmarshal(stored.toString(), type);

            assertThat(JsonFacts.values(serialization.convertValue(read, JsonNode.class)))
                    .containsAll(JsonFacts.values(stored));
        }
    }

    @Test
    void labelTaintAndAnnotationKeysKeepTheirText() throws IllegalAccessException {
        var facts = new ArrayList<String>();
        for (Field key : Keys.class.getFields()) {
            facts.add(String.valueOf(key.get(null)));
        }
        facts.add("The node label of a name of 64 n's = " + Keys.nodeLabelValue("n".repeat(64)));

        ReleasedFacts.assertKept("keys.txt", facts);
    }

    @Test
    void theOperatorKeepsItsEnvironmentVariables() {
        var facts = new ArrayList<String>();
        new ClassFileImporter()
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                .importPackages("dev.loadline.operator")
                .forEach(type -> type.tryGetAnnotationOfType("io.smallrye.config.ConfigMapping")
                        .ifPresent(mapping ->
                                addVariables(mapping.get("prefix").orElseThrow().toString(), type, facts)));

        ReleasedFacts.assertKept("operator-environment.txt", facts);
    }

    @Test
    void theAgentKeepsItsCommandsAndFlags() throws ReflectiveOperationException {
        var facts = new ArrayList<String>();
        agent().getSubcommands().forEach((name, command) -> {
            facts.add(name);
            for (var argument : command.getCommandSpec().args()) {
                var stated = FLAG_DEFAULT.matcher(String.join(" ", argument.description()));
                String rest = argument.required() ? ", required" : stated.find() ? ", default " + stated.group(1) : "";
                String[] spellings = argument instanceof CommandLine.Model.OptionSpec option
                        ? option.names()
                        : new String[] {argument.paramLabel()};
                for (String spelling : spellings) {
                    facts.add("%s %s takes %s%s".formatted(name, spelling, argument.arity(), rest));
                }
            }
        });

        ReleasedFacts.assertKept("agent-commands.txt", facts);
    }

    @Test
    void theAgentsReplayKeepsItsJsonKeys() throws ReflectiveOperationException, IOException {
        Path capture = Checkout.root().resolve("node-agent/src/test/resources/captures/systemd-v2");
        var out = new StringWriter();

        int exitCode = agent().setOut(new PrintWriter(out))
                .execute("replay", "--cpu-total-mhz=1000", capture + "/t0", capture + "/t1");

        assertThat(exitCode).isZero();
        ReleasedFacts.assertKept("agent-json.txt", JsonFacts.keys(new ObjectMapper().readTree(out.toString())));
    }

    private static void assertSchemaKept(String name, List<String> facts, SchemaFacts schema) {
        ReleasedFacts.record(name + "-limits.txt", schema.limits());
        ReleasedFacts.assertKept(name + "-fields.txt", facts);
        assertThat(schema.tighterThan(
                        ReleasedFacts.lines(name + "-fields.txt"), ReleasedFacts.lines(name + "-limits.txt")))
                .as("limits that could refuse what the release took")
                .isEmpty();
    }

    /** SmallRye Config names a variable after the prefix and the method. An interface of ours is a nested group. */
    private static void addVariables(String prefix, JavaClass mapping, List<String> facts) {
        for (var method : mapping.getAllMethods()) {
            String name = prefix + "."
                    + method.tryGetAnnotationOfType("io.smallrye.config.WithName")
                            .flatMap(given -> given.get("value"))
                            .orElse(method.getName().replaceAll("(?=[A-Z])", "-"));
            JavaClass type = method.getRawReturnType();
            if (type.isInterface() && type.getPackageName().startsWith("dev.loadline")) {
                addVariables(name, type, facts);
                continue;
            }
            String variable = name.replaceAll("\\W", "_").toUpperCase(Locale.ROOT);
            facts.add(variable);
            method.tryGetAnnotationOfType("io.smallrye.config.WithDefault")
                    .flatMap(given -> given.get("value"))
                    .ifPresent(value -> facts.add(variable + " default = " + value));
        }
    }

    /** The command line of the class that the agent's jar starts. */
    private static CommandLine agent() throws ReflectiveOperationException {
        String pom = Disk.read(Checkout.root().resolve("node-agent/pom.xml"));
        String main = Pattern.compile("<mainClass>(.+)</mainClass>")
                .matcher(pom)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        return new CommandLine(Class.forName(main));
    }
}
