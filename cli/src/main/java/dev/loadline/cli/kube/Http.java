package dev.loadline.cli.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.cli.kube.Connection.Answer;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** As much of HTTP/1.1 as kubectl speaks, on one connection. The JDK's clients cannot use a Unix socket. */
final class Http {
    private static final int HEX = 16;

    private final DataInputStream in;
    private final OutputStream out;

    Http(InputStream in, OutputStream out) {
        this.in = new DataInputStream(new BufferedInputStream(in, 1 << 16));
        this.out = out;
    }

    synchronized Answer exchange(String path, @Nullable String toPost) throws IOException {
        String rest = " " + path
                + " HTTP/1.1\r\nHost: localhost\r\nAccept: application/json\r\nUser-Agent: kubectl-loadline\r\n";
        String request = toPost == null
                ? "GET" + rest + "\r\n"
                : "POST" + rest + "Content-Type: application/json\r\nContent-Length: " + toPost.getBytes(UTF_8).length
                        + "\r\n\r\n" + toPost;
        out.write(request.getBytes(UTF_8));
        int code = Integer.parseInt(line().split(" ", -1)[1]);
        var headers = new HashMap<String, String>();
        for (String line = line(); !line.isEmpty(); line = line()) {
            String[] header = line.split(":", 2);
            headers.put(header[0].toLowerCase(Locale.ROOT), header[1].strip());
        }
        byte[] body = headers.containsKey("transfer-encoding")
                ? chunks()
                : bytes(Integer.parseInt(headers.getOrDefault("content-length", "0")));
        return new Answer(code, headers, body);
    }

    private byte[] chunks() throws IOException {
        var body = new ByteArrayOutputStream();
        for (int size = Integer.parseInt(line(), HEX); size > 0; size = Integer.parseInt(line(), HEX)) {
            body.write(bytes(size));
            line();
        }
        line();
        return body.toByteArray();
    }

    private byte[] bytes(int count) throws IOException {
        byte[] bytes = new byte[count];
        in.readFully(bytes);
        return bytes;
    }

    private String line() throws IOException {
        var line = new StringBuilder();
        for (int next = in.readUnsignedByte(); next != '\n'; next = in.readUnsignedByte()) {
            line.append((char) next);
        }
        return line.toString().strip();
    }
}
