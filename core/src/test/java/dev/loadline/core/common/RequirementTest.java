package dev.loadline.core.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequirementTest {
    @ParameterizedTest
    @CsvSource({
        "In,5,true",
        "In,6,false",
        "In,,false",
        "NotIn,5,false",
        "NotIn,6,true",
        "NotIn,,true",
        "Exists,6,true",
        "Exists,,false",
        "DoesNotExist,6,false",
        "DoesNotExist,,true",
        "Gt,6,true",
        "Gt,5,false",
        "Gt,5.5,false",
        "Gt,,false",
        "Lt,4,true",
        "Lt,5,false",
        "Lt,,false"
    })
    void matchesAsKubernetesDoes(String operator, String label, boolean matches) {
        var requirement =
                new Requirement("k", Requirement.Operator.parse(operator).orElseThrow(), Set.of("5"));

        assertThat(requirement.matches(label == null ? Map.of() : Map.of("k", label)))
                .isEqualTo(matches);
    }
}
