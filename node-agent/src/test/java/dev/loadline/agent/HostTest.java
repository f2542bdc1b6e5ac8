package dev.loadline.agent;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a host with no files. */
public abstract class HostTest {
    protected FakeHost host;

    @BeforeEach
    void createHost(@TempDir Path root) {
        host = new FakeHost(root);
    }

    @AfterEach
    void closeHost() {
        host.close();
    }
}
