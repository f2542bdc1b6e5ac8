package dev.loadline.core.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WordsTest {
    @Test
    void coresAreMillicoresInATableAndCoresInASentence() {
        assertThat(Stream.of(0.0, 0.0004, 1.5).map(Words::cores)).containsExactly("0m", "0m", "1500m");
        assertThat(Stream.of(0.05, 1.0004, 2.5, 4000.0).map(Words::longCores))
                .containsExactly("0.05 cores", "1 core", "2.5 cores", "4,000 cores");
    }

    @Test
    void aTableKeepsToMebibytesUpToTenGibibytes() {
        List<Double> amounts = List.of(0.0, 1.5 * (1 << 30), 12.5 * (1 << 30));

        assertThat(amounts.stream().map(Words::bytes)).containsExactly("0Mi", "1536Mi", "12.5Gi");
        assertThat(amounts.stream().map(Words::longBytes)).containsExactly("0 B", "1.5 GiB", "12.5 GiB");
    }

    @Test
    void onlyOneThingIsSingular() {
        assertThat(List.of(Words.count(0, "node"), Words.count(1, "node"), Words.count(2, "policy")))
                .containsExactly("0 nodes", "1 node", "2 policies");
    }

    @Test
    void anAgeTakesALargerUnitOnceItHasTwoOfThem() {
        assertThat(Stream.of(-5, 119, 120, 7199, 7200, 172_800).map(seconds -> Words.age(Duration.ofSeconds(seconds))))
                .containsExactly("0s", "119s", "2m", "119m", "2h", "2d");
    }
}
