package dev.loadline.core.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.api.Keys;
import dev.loadline.core.common.Requirement;
import dev.loadline.core.common.Selector;
import dev.loadline.core.model.constraint.HintTermFinder;
import dev.loadline.core.model.constraint.NodePreference;
import dev.loadline.core.model.node.NodeTerm;
import dev.loadline.core.model.pod.PodViews;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HintTermsTest {
    @ParameterizedTest
    @CsvSource({"1, 1", "2, 1 2", "3, 1 2 3", "10, 1 2 3 5", "16, 1 2 3 8", "18, 1 2 3 8 9", "64, 1 2 3 8 32"})
    void eachTermNamesMoreNodesThanTheLast(int nodes, String sizes) {
        List<Ranking.Ranked> ranked = IntStream.range(0, nodes)
                .mapToObj(i -> new Ranking.Ranked("n" + i, 0, 0, true, false, false, ""))
                .toList();
        var ranking = new Ranking(Ranking.Outcome.RANKED, "least-loaded", ranked, "", List.of(), List.of(), null);

        assertThat(HintTerms.of(ranking, PodViews.of(TestCluster.pod().build()).constraints()).stream()
                        .skip(1))
                .extracting(term -> Integer.toString(term.labelValues().size()))
                .containsExactly(sizes.split(" "));
    }

    /** A term is written as its weight and how many nodes it names, or as its weight and "zone". */
    @ParameterizedTest
    @CsvSource({
        "100:0 27:1 9:3 3:8 1:32, 0 1 2 3 4",
        "100:0 81:1 27:2 100:0 81:1, 0 1 2 3 4",
        "5:zone 100:0 27:1 9:2 3:zone, 1 2 3",
        "27:1 5:zone 2:40, 0 2",
        "100:zone 27:1, 1",
        "100:0 27:zone, ''"
    })
    void oursAreFoundByTheirKeyAmongThoseOfOthers(String terms, String indexes) {
        assertThat(HintTermFinder.indexesIn(Stream.of(terms.split(" "))
                                .map(HintTermsTest::term)
                                .toList())
                        .stream()
                        .map(String::valueOf)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(indexes);
    }

    private static NodePreference term(String text) {
        String[] parts = text.split(":");
        List<Requirement> requirements = switch (parts[1]) {
            case "0" -> List.of();
            case "zone" -> List.of(new Requirement(TestCluster.ZONE, Requirement.Operator.IN, Set.of("a")));
            default ->
                List.of(new Requirement(
                        Keys.NODE,
                        Requirement.Operator.IN,
                        IntStream.range(0, Integer.parseInt(parts[1]))
                                .mapToObj(i -> "n" + i)
                                .collect(Collectors.toSet())));
        };
        return new NodePreference(Integer.parseInt(parts[0]), new NodeTerm(new Selector(requirements), Selector.ALL));
    }
}
