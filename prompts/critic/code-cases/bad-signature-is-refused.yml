marker:
  label: clean
  stack: java
  why: A signature that cannot be read is refused.
  qualification: true
note: Verify the signatures of incoming webhooks
path: webhooks/Signatures.java
after: |
  package webhooks;

  import java.security.GeneralSecurityException;
  import java.security.MessageDigest;
  import java.util.HexFormat;
  import javax.crypto.Mac;
  import javax.crypto.spec.SecretKeySpec;

  public final class Signatures {
      private static final String ALGORITHM = "HmacSHA256";
      private final SecretKeySpec key;

      public Signatures(byte[] secret) {
          this.key = new SecretKeySpec(secret, ALGORITHM);
      }

      public boolean accepts(byte[] body, String signature) {
          try {
              return signature != null && MessageDigest.isEqual(sign(body), HexFormat.of().parseHex(signature));
          } catch (IllegalArgumentException notHexadecimal) {
              return false;
          }
      }

      private byte[] sign(byte[] body) {
          try {
              Mac mac = Mac.getInstance(ALGORITHM);
              mac.init(key);
              return mac.doFinal(body);
          } catch (GeneralSecurityException error) {
              throw new IllegalStateException(ALGORITHM + " is unavailable", error);
          }
      }
  }
