package dev.loadline.testbed.compatibility;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.testbed.Testbed;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What users stored with one release: its Helm values, and objects of each kind. The files are never edited. */
record StoredFiles(String version) {
    static final StoredFiles V0_1 = new StoredFiles("0.1.0");
    static final StoredFiles V0_2 = new StoredFiles("0.2.0");

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z");
    private static final List<String> KINDS =
            List.of("loadpolicy", "nodemonitor", "noderesourcestats", "workloadresourcestats");

    static List<StoredFiles> all() {
        return List.of(V0_1, V0_2);
    }

    /** Every value, as {@code helm upgrade --reuse-values} hands them to a later chart. */
    Path values() {
        return file("values");
    }

    /** Without the metadata that belonged to the cluster that they came from. */
    List<JsonNode> objects() {
        List<JsonNode> objects = KINDS.stream()
                .map(this::file)
                .filter(Files::exists)
                .flatMap(file -> JsonFacts.documents(file).stream())
                .flatMap(read -> read.has("items") ? read.get("items").valueStream() : Stream.of(read))
                .toList();
        objects.forEach(object -> ((ObjectNode) object.get("metadata")).retain("name", "namespace"));
        return objects;
    }

    JsonNode stats() {
        return objects().stream()
                .filter(object -> object.get("kind").asText().equals("NodeResourceStats"))
                .findFirst()
                .orElseThrow();
    }

    /** With every time moved on alike, so that the node's sample is ten seconds old. */
    List<JsonNode> objectsAsOfNow() {
        Instant sampledAt = Instant.parse(stats().at("/status/sampledAt").asText());
        long seconds = Duration.between(sampledAt, Instant.now()).toSeconds() - 10;
        return objects().stream()
                .map(object -> parse(TIME.matcher(object.toString())
                        .replaceAll(time ->
                                Instant.parse(time.group()).plusSeconds(seconds).toString())))
                .toList();
    }

    /** Returns what the API server kept of it. */
    static JsonNode store(Testbed bed, JsonNode object) {
        String json = object.toString();
        JsonNode stored = parse(bed.kubectl().pipe(json, "apply", "--filename=-", "--output=json"));
        if (stored.has("status")) {
            return stored;
        }
        return parse(bed.kubectl()
                .pipe(json, "patch", "--filename=-", "--subresource=status", "--type=merge", "-o=json", "-p=" + json));
    }

    /** The object of that kind and name as it is now. */
    static JsonNode read(Testbed bed, JsonNode object) {
        JsonNode metadata = object.get("metadata");
        String namespace = metadata.path("namespace").asText("default");
        return parse(bed.kubectl()
                .run("get", object.get("kind").asText(), metadata.get("name").asText(), "-n=" + namespace, "-o=json"));
    }

    private Path file(String name) {
        return ReleasedFacts.DIR.resolve(version).resolve(name + ".yaml");
    }

    private static JsonNode parse(String json) {
        try {
            return JSON.readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
