package dev.loadline.testbed.e2e;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.loadline.testbed.process.Checkout;
import dev.loadline.testbed.process.SearchPath;
import dev.loadline.testbed.process.Tool;
import java.nio.file.Files;
import java.nio.file.Path;

/** The major version of Helm that the testbed does not come with. */
final class HelmVersions {
    private HelmVersions() {}

    /** The given Helm if it is of that version, and otherwise conda-forge's, set up for the same cluster. */
    static Tool ofMajor(int major, Tool helm) {
        if (helm.run("version", "--short").startsWith("v" + major)) {
            return helm;
        }
        var prefix = Checkout.root().resolve("testbed/target/helm-" + major);
        var program = prefix.resolve("bin/helm");
        if (!Files.exists(program)) {
            boolean required = !System.getProperty("e2e.required", "false").equals("false");
            assumeTrue(required || SearchPath.find("micromamba").isPresent(), "Helm " + major + " needs micromamba");
            new Tool(Path.of("micromamba"), System.getenv())
                    .run(
                            "create",
                            "--yes",
                            "--prefix=" + prefix,
                            "--override-channels",
                            "--channel=conda-forge",
                            "kubernetes-helm=" + major);
        }
        return new Tool(program, helm.env());
    }
}
