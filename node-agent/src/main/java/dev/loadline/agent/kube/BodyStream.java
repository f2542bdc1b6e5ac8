package dev.loadline.agent.kube;

import io.fabric8.kubernetes.client.http.AsyncBody;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A response body that is fetched only as fast as it is read, so that a long pod list is never held whole. */
final class BodyStream extends InputStream {
    private static final ByteBuffer END = ByteBuffer.allocate(0);

    private final BlockingQueue<ByteBuffer> chunks = new LinkedBlockingQueue<>();
    private final Duration maxSilence;
    private ByteBuffer chunk = ByteBuffer.allocate(0);
    private @Nullable AsyncBody body;
    private volatile @Nullable Throwable failure;
    private boolean ended;

    BodyStream(Duration maxSilence) {
        this.maxSilence = maxSilence;
    }

    void offer(List<ByteBuffer> buffers, AsyncBody source) {
        List<ByteBuffer> filled =
                buffers.stream().filter(ByteBuffer::hasRemaining).toList();
        chunks.addAll(filled);
        if (filled.isEmpty()) {
            source.consume();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The reader gets the outcome.
    void start(AsyncBody source) {
        body = source;
        source.done().whenComplete((nothing, error) -> {
            failure = error;
            chunks.add(END);
        });
    }

    @Override
    public int read() throws IOException {
        return fill() ? chunk.get() & 0xff : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (!fill()) {
            return -1;
        }
        int count = Math.min(length, chunk.remaining());
        chunk.get(into, offset, count);
        return count;
    }

    @Override
    public void close() {
        if (body != null && !ended) {
            body.cancel();
        }
    }

    private boolean fill() throws IOException {
        if (!ended && !chunk.hasRemaining()) {
            chunk = nextChunk();
            ended = !chunk.hasRemaining();
        }
        if (ended && failure != null) {
            throw new IOException("the connection broke: " + failure, failure);
        }
        return !ended;
    }

    private ByteBuffer nextChunk() throws IOException {
        if (body != null && chunks.isEmpty()) {
            body.consume();
        }
        try {
            ByteBuffer next = chunks.poll(maxSilence.toMillis(), TimeUnit.MILLISECONDS);
            if (next == null) {
                throw new IOException("the API server was silent for " + maxSilence.toSeconds() + " s");
            }
            return next;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }
}
