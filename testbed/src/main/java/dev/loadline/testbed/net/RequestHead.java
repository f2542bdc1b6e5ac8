package dev.loadline.testbed.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;

/** The line and headers of an HTTP/1.1 request to the API server, as they were sent. */
public record RequestHead(String text) {
    private static final int MAX_LENGTH = 64 * 1024;
    private static final Pattern CONTENT_LENGTH = Pattern.compile("(?im)^content-length: *(\\d+)");
    private static final Pattern WEB_SOCKET = Pattern.compile("(?im)^upgrade: *websocket");

    static RequestHead read(InputStream in) throws IOException {
        var text = new StringBuilder();
        while (text.indexOf("\r\n\r\n", text.length() - 4) < 0) {
            int next = in.read();
            if (next < 0 || text.length() > MAX_LENGTH) {
                throw new EOFException();
            }
            text.append((char) next);
        }
        return new RequestHead(text.toString());
    }

    public String method() {
        return text.substring(0, text.indexOf(' '));
    }

    /** Without the query. */
    public String path() {
        return target().replaceFirst("\\?.*", "");
    }

    public boolean isWatch() {
        return target().contains("watch=true");
    }

    public boolean isWrite() {
        return !method().equals("GET");
    }

    /** Leaves out the headers, which hold a token. */
    @Override
    public String toString() {
        return method() + " " + target();
    }

    boolean opensWebSocket() {
        return WEB_SOCKET.matcher(text).find();
    }

    int bodyLength() {
        var header = CONTENT_LENGTH.matcher(text);
        return header.find() ? Integer.parseInt(header.group(1)) : 0;
    }

    /** The same watch, from a version that the API server no longer has. */
    RequestHead fromTheDistantPast() {
        return new RequestHead(text.replaceFirst("resourceVersion=\\d+", "resourceVersion=1"));
    }

    byte[] bytes() {
        return text.getBytes(ISO_8859_1);
    }

    private String target() {
        return text.split(" ", 3)[1];
    }
}
