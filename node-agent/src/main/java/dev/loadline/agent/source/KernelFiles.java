package dev.loadline.agent.source;

import java.io.IOException;
import java.util.List;

/** A host's proc/ and sys/. Paths are relative to its root, so the agent's own container is never read by mistake. */
public interface KernelFiles {

    /** Throws a {@link java.nio.file.NoSuchFileException} if the file is not there. */
    String read(String path) throws IOException;

    /** The names in a directory; none if it cannot be listed. */
    List<String> list(String directory);

    /** Follows links. */
    boolean exists(String path);

    /** Does not follow a link at the end of the path. */
    boolean isDirectory(String path);

    /** For a small file that is read every second. */
    default Kept keep(String path) {
        return () -> read(path);
    }

    /** A file that may be held open between reads. */
    interface Kept extends AutoCloseable {
        String read() throws IOException;

        @Override
        default void close() {}
    }
}
