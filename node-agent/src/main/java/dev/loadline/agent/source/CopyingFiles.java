package dev.loadline.agent.source;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Copies whatever is read or found into a directory, which then reads the same. */
public final class CopyingFiles implements KernelFiles {
    private final KernelFiles source;
    private final Path target;

    public CopyingFiles(KernelFiles source, Path target) {
        this.source = source;
        this.target = target;
    }

    @Override
    public String read(String path) throws IOException {
        String text = source.read(path);
        Path copy = target.resolve(path);
        try {
            Files.createDirectories(copy.getParent());
            Files.writeString(copy, text);
        } catch (IOException e) {
            // Unchecked, or a full disk would pass for a kernel file that cannot be read.
            throw new UncheckedIOException(e);
        }
        return text;
    }

    @Override
    public List<String> list(String directory) {
        return source.list(directory);
    }

    @Override
    public boolean exists(String path) {
        boolean exists = source.exists(path);
        if (exists && !Files.exists(target.resolve(path))) {
            try {
                read(path);
            } catch (IOException e) {
                createDirectory(path);
            }
        }
        return exists;
    }

    @Override
    public boolean isDirectory(String path) {
        return source.isDirectory(path);
    }

    private void createDirectory(String path) {
        try {
            Files.createDirectories(target.resolve(path));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
