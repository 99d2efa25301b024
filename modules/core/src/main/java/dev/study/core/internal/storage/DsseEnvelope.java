package dev.study.core.internal.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.study.core.StudyException;
import dev.study.core.internal.io.Json;
import dev.study.spi.internal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Signs and verifies an in-toto statement in a DSSE envelope, with Ed25519. */
public final class DsseEnvelope {
    private static final String ALGORITHM = "Ed25519";
    private static final String PAYLOAD_TYPE = "application/vnd.in-toto+json";

    private DsseEnvelope() {}

    /** The envelope's JSON. The same statement and key give the same bytes. */
    public static byte[] sign(byte[] statement, PrivateKey key) {
        try {
            Signature signer = Signature.getInstance(ALGORITHM);
            signer.initSign(key);
            signer.update(signedBytes(statement));
            ObjectNode envelope = Json.object()
                    .put("payloadType", PAYLOAD_TYPE)
                    .put("payload", Base64.getEncoder().encodeToString(statement));
            envelope.putArray("signatures")
                    .addObject()
                    .put("sig", Base64.getEncoder().encodeToString(signer.sign()));
            return Json.pretty(envelope).getBytes(UTF_8);
        } catch (GeneralSecurityException e) {
            throw StudyException.fault("cannot sign: " + Text.reason(e));
        }
    }

    /** The statement in an envelope, if the key signed it. */
    public static Optional<byte[]> open(JsonNode envelope, PublicKey key) {
        if (!PAYLOAD_TYPE.equals(envelope.path("payloadType").stringValue(""))) {
            return Optional.empty();
        }
        return decode(envelope.path("payload"))
                .filter(statement -> envelope.path("signatures")
                        .valueStream()
                        .flatMap(signature -> decode(signature.path("sig")).stream())
                        .anyMatch(signature -> verifies(statement, signature, key)));
    }

    private static boolean verifies(byte[] statement, byte[] signature, PublicKey key) {
        try {
            Signature verifier = Signature.getInstance(ALGORITHM);
            verifier.initVerify(key);
            verifier.update(signedBytes(statement));
            return verifier.verify(signature);
        } catch (GeneralSecurityException malformed) {
            return false;
        }
    }

    private static byte[] signedBytes(byte[] statement) {
        byte[] head =
                ("DSSEv1 " + PAYLOAD_TYPE.length() + " " + PAYLOAD_TYPE + " " + statement.length + " ").getBytes(UTF_8);
        return ByteBuffer.allocate(head.length + statement.length)
                .put(head)
                .put(statement)
                .array();
    }

    /** DSSE allows both the standard and the URL-safe alphabet. */
    private static Optional<byte[]> decode(JsonNode text) {
        try {
            return text.stringValueOpt()
                    .map(base64 ->
                            Base64.getDecoder().decode(base64.replace('-', '+').replace('_', '/')));
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }

    public static PrivateKey privateKey(Path pem) {
        String fix = "make one with openssl genpkey -algorithm ed25519 -out key.pem";
        try {
            return KeyFactory.getInstance(ALGORITHM).generatePrivate(new PKCS8EncodedKeySpec(der(pem, "PRIVATE KEY")));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw StudyException.config(pem + " is not an unencrypted Ed25519 private key in PEM form\n  fix: " + fix);
        }
    }

    public static PublicKey publicKey(Path pem) {
        String fix = "get it from the private key with openssl pkey -in key.pem -pubout -out public.pem";
        try {
            return KeyFactory.getInstance(ALGORITHM).generatePublic(new X509EncodedKeySpec(der(pem, "PUBLIC KEY")));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw StudyException.config(pem + " is not an Ed25519 public key in PEM form\n  fix: " + fix);
        }
    }

    private static byte[] der(Path pem, String label) {
        try (InputStream in = Files.newInputStream(pem)) {
            Matcher block = Pattern.compile("-----BEGIN " + label + "-----([^-]*)-----END")
                    .matcher(new String(in.readNBytes(1 << 16), ISO_8859_1));
            return Base64.getMimeDecoder().decode(block.find() ? block.group(1) : "");
        } catch (IOException e) {
            throw StudyException.config("cannot read the key: " + Text.reason(e));
        }
    }
}
