package dev.loadline.cli.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class HttpTest {
    private static final String CHUNKED =
            "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\na\r\n012345\r\n89\r\n2\r\né\r\n0\r\n\r\n";
    private static final String SIZED = "HTTP/1.1 403 Forbidden\r\nDate: 10:20:30\r\nContent-Length: 2\r\n\r\n{}";

    private final ByteArrayOutputStream sent = new ByteArrayOutputStream();

    @Test
    void readsOneAnswerAfterAnother() throws IOException {
        Http http = answering(CHUNKED + SIZED + CHUNKED);

        assertThat(http.exchange("/a", null).body()).asString(UTF_8).isEqualTo("012345\r\n89é");
        var refusal = http.exchange("/b", "\"é\"");
        assertThat(refusal.code()).isEqualTo(403);
        assertThat(refusal.headers()).containsEntry("date", "10:20:30");
        assertThat(sent.toString(UTF_8)).contains("\r\n\r\nPOST /b ").endsWith("Content-Length: 4\r\n\r\n\"é\"");
        assertThat(http.exchange("/c", null).code()).isEqualTo(200);
    }

    @Test
    void anAnswerThatIsCutShortAnywhereFails() {
        for (String whole : new String[] {CHUNKED, SIZED}) {
            for (int length = 0; length < whole.length(); length++) {
                Http http = answering(whole.substring(0, length));

                assertThatIOException().isThrownBy(() -> http.exchange("/", null));
            }
        }
    }

    private Http answering(String text) {
        return new Http(new ByteArrayInputStream(text.getBytes(UTF_8)), sent);
    }
}
