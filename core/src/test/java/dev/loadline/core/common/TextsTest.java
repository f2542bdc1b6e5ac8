package dev.loadline.core.common;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TextsTest {

    @Test
    void cutsOnlyWhatIsTooLongAndNeverInsideACharacter() {
        String clef = Character.toString(0x1D11E);

        assertThat(Texts.cut("abc", 3)).isEqualTo("abc");
        assertThat(Texts.cut("abcd", 3)).isEqualTo("abc");
        assertThat(Texts.cut("ab" + clef, 3)).isEqualTo("ab");
        assertThat(Texts.cut("a" + clef + "b", 3)).isEqualTo("a" + clef);
        assertThat(Texts.cut(null, 3)).isEmpty();
    }
}
