package dev.loadline.operator.dashboard;

import java.net.HttpURLConnection;

/** A request that cannot be answered. The message is for the person who made it. */
final class Refusal extends RuntimeException {
    private final int status;

    private Refusal(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    static Refusal badRequest(String message) {
        return new Refusal(HttpURLConnection.HTTP_BAD_REQUEST, message);
    }

    static Refusal notFound(String message) {
        return new Refusal(HttpURLConnection.HTTP_NOT_FOUND, message);
    }

    int status() {
        return status;
    }

    String reason() {
        return String.valueOf(getMessage());
    }
}
