package dev.loadline.testbed.release;

import dev.loadline.testbed.Testbed;
import dev.loadline.testbed.process.Checkout;
import dev.loadline.testbed.process.Tool;
import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.stream.Stream;

/** The packaged plugin, where a testbed's kubectl finds it. */
public final class Plugin {
    private Plugin() {}

    /** The directory to put on PATH. */
    public static Path directory() {
        return Checkout.root().resolve("cli/target");
    }

    /** Runs {@code kubectl loadline}, which may fail. */
    public static Tool.Result run(Tool kubectl, String... args) {
        return kubectl.attempt(
                Stream.concat(Stream.of("loadline"), Stream.of(args)).toArray(String[]::new));
    }

    /** Its cache is the testbed's own, so the first run is a user's first. */
    public static Tool kubectl(Testbed bed) {
        return kubectl(bed, directory());
    }

    /** With the build of the plugin that is in that directory. */
    public static Tool kubectl(Testbed bed, Path build) {
        Tool plain = bed.kubectl();
        var env = new HashMap<>(plain.env());
        env.put("PATH", build.toAbsolutePath() + File.pathSeparator + env.get("PATH"));
        env.put("JAVA_HOME", System.getProperty("java.home"));
        env.put("XDG_CACHE_HOME", bed.dir().resolve("plugin-cache").toString());
        return new Tool(plain.program(), env);
    }
}
