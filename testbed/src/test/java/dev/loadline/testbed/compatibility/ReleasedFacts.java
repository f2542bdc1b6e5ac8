package dev.loadline.testbed.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.testbed.process.Checkout;
import dev.loadline.testbed.process.Disk;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * What the releases' docs show, as text files of one fact a line. Today's code must show every line, and may show more.
 * With {@code -Dreleased.record=DIR} the tests write today's facts there. At a release, add those that its docs show.
 */
final class ReleasedFacts {
    static final Path DIR = Checkout.root().resolve("testbed/src/test/resources/released");
    private static final String RECORD_TO = System.getProperty("released.record", "");

    private ReleasedFacts() {}

    static List<String> lines(String name) {
        return Disk.read(DIR.resolve(name)).lines().toList();
    }

    static boolean isRecording() {
        return !RECORD_TO.isEmpty();
    }

    static void record(String name, Collection<String> today) {
        if (isRecording()) {
            Disk.write(Path.of(RECORD_TO, name), String.join("\n", new TreeSet<>(today)) + "\n");
        }
    }

    static void assertKept(String name, Collection<String> today) {
        record(name, today);
        Set<String> lost = new TreeSet<>(lines(name));
        assertThat(lost).as(name).isNotEmpty();
        lost.removeAll(Set.copyOf(today));
        assertThat(lost).as("released in %s, and now gone or changed", name).isEmpty();
    }
}
