package dev.loadline.operator.dashboard;

import java.nio.charset.StandardCharsets;

/** An HTTP response. */
record Reply(int status, String contentType, String body) {
    static Reply text(int status, String message) {
        return new Reply(status, "text/plain", message + "\n");
    }

    String contentTypeHeader() {
        return contentType + "; charset=" + StandardCharsets.UTF_8;
    }
}
