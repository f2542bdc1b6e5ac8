package dev.loadline.agent.kube;

import java.io.IOException;
import java.time.Duration;

/** The API server refused a request. */
public final class ApiException extends IOException {
    private final int code;
    private final Duration retryAfter;

    ApiException(int code, String message, Duration retryAfter) {
        super("the API server answered " + code + ": " + message);
        this.code = code;
        this.retryAfter = retryAfter;
    }

    public int code() {
        return code;
    }

    /** How long the server asked us to wait after this failure; zero if it did not say. */
    public static Duration retryAfter(Exception failure) {
        return failure instanceof ApiException refusal ? refusal.retryAfter : Duration.ZERO;
    }
}
