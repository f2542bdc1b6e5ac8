package dev.loadline.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file or a command. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
@ValidationRule(value = "has(self.file) != has(self.command)", message = "a source is either a file or a command")
public class MonitorSource {

    @JsonPropertyDescription("A file under the host's /proc or /sys.")
    @Size(max = 1000)
    public @Nullable String file;

    @JsonPropertyDescription("A program and its arguments, run in the agent's container. Needs the Helm value "
            + "monitors.allowCommands.")
    @Size(min = 1, max = 64)
    public @Nullable List<String> command;

    @JsonPropertyDescription("How long a command may run; 5s by default.")
    @Pattern(Durations.PATTERN)
    public @Nullable String timeout;
}
