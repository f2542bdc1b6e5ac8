package dev.loadline.core.common;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ApiJsonFactoryTest {
    @Test
    void aSkippedListOrObjectIsEmptyButALabelOfTheSameNameStays() throws IOException {
        String pod = """
                {"labels":{"env":"prod"},"containers":[{"env":[{"name":"A"}],"lifecycle":{"preStop":{}},"name":"app"}]}""";

        var read = new ObjectMapper(new ApiJsonFactory("env", "lifecycle")).readTree(pod.getBytes(UTF_8));

        assertThat(read.toString()).isEqualTo("""
                {"labels":{"env":"prod"},"containers":[{"env":[],"lifecycle":{},"name":"app"}]}""");
    }
}
