package dev.study.api;

import dev.study.core.result.Result;
import dev.study.grading.internal.signing.ResultSignatures;
import java.nio.file.Path;
import java.util.List;

/** Signs a result's seal and gradings, so that a result which was forged and sealed again is caught. */
public final class Signatures {
    private Signatures() {}

    /** Signs the seal and the gradings that there are now, with an Ed25519 key in a PEM file. Returns the signature's file. */
    public static Path sign(Result result, Path privateKey) {
        return ResultSignatures.sign(result, privateKey);
    }

    /**
     * Refuses a result unless the holder of the key signed its seal, and every grading that they signed is still
     * there. Returns those gradings' ids: any other was added by someone else, or later.
     */
    public static List<String> verify(Result result, Path publicKey) {
        return ResultSignatures.verify(result, publicKey);
    }
}
