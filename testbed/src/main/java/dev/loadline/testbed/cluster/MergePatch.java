package dev.loadline.testbed.cluster;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.URI;
import java.util.concurrent.CompletionException;

/** A JSON merge patch in one request. Fabric8's own reads the object first, and parses a reply that may be absurd. */
public final class MergePatch {
    private MergePatch() {}

    /** Throws a {@link KubernetesClientException} with the status code if the API server says no. */
    public static void send(KubernetesClient client, String path, Object patch) {
        var http = client.getHttpClient();
        var request = http.newHttpRequestBuilder()
                .uri(URI.create(client.getMasterUrl().toString()).resolve(path).toString())
                .patch(
                        "application/merge-patch+json",
                        client.getKubernetesSerialization().asJson(patch))
                .build();
        try {
            var reply = http.sendAsync(request, String.class).join();
            if (!reply.isSuccessful()) {
                throw new KubernetesClientException("PATCH " + path + ": " + reply.body(), reply.code(), null);
            }
        } catch (CompletionException e) {
            throw new KubernetesClientException("PATCH " + path, e);
        }
    }
}
