package dev.anabranch.storage.s3;

import dev.anabranch.storage.config.Settings;
import java.net.URI;
import java.util.Map;
import java.util.UUID;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.gaul.s3proxy.nio2blob.TransientNio2BlobStore;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** An S3 in this JVM's memory, on a loopback port, with one bucket. */
public final class S3Server implements AutoCloseable {
  private static final String BUCKET = "lake";
  private static final String KEY_ID = "tester";
  private static final String SECRET = "not-a-real-secret";

  private final S3Proxy proxy;

  public S3Server() throws Exception {
    proxy =
        S3Proxy.builder()
            .blobStore(new TransientNio2BlobStore())
            .endpoint(URI.create("http://127.0.0.1:0"))
            .awsAuthentication(AuthenticationType.AWS_V4, KEY_ID, SECRET)
            .stopTimeout(0)
            .build();
    proxy.start();
    try (SdkHttpClient http = new PooledHttp().createHttpClientBuilder().build();
        S3Client client =
            new S3Clients(new Settings("", properties()), http).in(Region.US_EAST_1)) {
      client.createBucket(request -> request.bucket(BUCKET));
    }
  }

  /** A folder that holds nothing yet. */
  public String newLocation() {
    return "s3://" + BUCKET + "/" + UUID.randomUUID();
  }

  /** The connection properties that lead here, and nowhere else. */
  public Map<String, String> properties() {
    return Map.of(
        "s3.endpoint",
        "http://127.0.0.1:" + proxy.getPort(),
        "s3.path-style-access",
        "true",
        "s3.access-key-id",
        KEY_ID,
        "s3.secret-access-key",
        SECRET,
        "client.region",
        "us-east-1");
  }

  @Override
  public void close() throws Exception {
    proxy.stop();
  }
}
