package dev.loadline.operator.placement.webhook;

import dev.loadline.core.common.LruMap;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import java.net.Socket;
import java.security.KeyStore;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;

/**
 * Gives each new handshake the latest certificate. Vert.x has {@code updateSSLOptions} for this, but it drops the
 * connections that arrive while it works.
 */
final class ServingKeyManager extends X509ExtendedKeyManager {

    private record Keys(PrivateKey key, List<X509Certificate> chain) {}

    /** The one before stays, for a handshake that has chosen its alias and not yet fetched the key. */
    private final Map<String, Keys> byAlias = new LruMap<>(2);

    private String latest = "";

    /** Throws if the PEM cannot be read, and then goes on with what it had. */
    void use(ServingCertificate certificate, Vertx vertx) {
        Keys keys = read(certificate, vertx);
        synchronized (this) {
            latest = certificate.certificatePem();
            byAlias.put(latest, keys);
        }
    }

    @Override
    public synchronized @Nullable String chooseEngineServerAlias(
            String keyType, Principal[] issuers, SSLEngine engine) {
        return getPrivateKey(latest).getAlgorithm().equals(keyType) ? latest : null;
    }

    @Override
    public synchronized PrivateKey getPrivateKey(String alias) {
        return Objects.requireNonNull(byAlias.get(alias)).key();
    }

    @Override
    public synchronized X509Certificate[] getCertificateChain(String alias) {
        return Objects.requireNonNull(byAlias.get(alias)).chain().toArray(X509Certificate[]::new);
    }

    // The rest is for clients and for blocking sockets.

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
        return null;
    }

    @Override
    public String @Nullable [] getServerAliases(String keyType, Principal[] issuers) {
        return null;
    }

    @Override
    public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
        return null;
    }

    @Override
    public String @Nullable [] getClientAliases(String keyType, Principal[] issuers) {
        return null;
    }

    private static Keys read(ServingCertificate certificate, Vertx vertx) {
        var pem = new PemKeyCertOptions()
                .setCertValue(Buffer.buffer(certificate.certificatePem()))
                .setKeyValue(Buffer.buffer(certificate.keyPem()));
        try {
            KeyStore store = pem.loadKeyStore(vertx);
            String alias = store.aliases().nextElement();
            var manager = (X509KeyManager) pem.getKeyManagerFactory(vertx).getKeyManagers()[0];
            return new Keys(manager.getPrivateKey(alias), List.of(manager.getCertificateChain(alias)));
        } catch (Exception e) {
            throw new IllegalArgumentException("Cannot read the webhook's certificate or key: " + e.getMessage(), e);
        }
    }
}
