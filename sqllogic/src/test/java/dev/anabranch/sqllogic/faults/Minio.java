package dev.anabranch.sqllogic.faults;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** The {@code minio} program on the PATH, on a loopback port, with the bucket {@code lake}. */
public final class Minio implements AutoCloseable {
  private static final int TRIES = 120;

  private final Map<String, String> properties;
  private final Process server;

  public Minio(Path folder) throws IOException, InterruptedException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    properties = MockS3.propertiesFor(port);
    ProcessBuilder command =
        new ProcessBuilder("minio", "server", "--address", "127.0.0.1:" + port, "data")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("minio.log").toFile());
    command
        .environment()
        .putAll(
            Map.of(
                "HOME",
                folder.toString(),
                "MINIO_ROOT_USER",
                properties.get("s3.access-key-id"),
                "MINIO_ROOT_PASSWORD",
                properties.get("s3.secret-access-key"),
                "MINIO_UPDATE",
                "off",
                "MINIO_BROWSER",
                "off",
                "MINIO_CALLHOME_ENABLE",
                "off"));
    server = command.start();
    try {
      createBucketOnceUp();
    } catch (RuntimeException | InterruptedException e) {
      close();
      throw e;
    }
  }

  private void createBucketOnceUp() throws InterruptedException {
    try (S3Client client =
        S3Client.builder()
            .endpointOverride(URI.create(properties.get("s3.endpoint")))
            .forcePathStyle(true)
            .region(Region.US_EAST_1)
            .credentialsProvider(
                () ->
                    AwsBasicCredentials.create(
                        properties.get("s3.access-key-id"), properties.get("s3.secret-access-key")))
            .build()) {
      for (int tries = 1; ; tries++) {
        try {
          client.createBucket(request -> request.bucket("lake"));
          return;
        } catch (SdkException e) {
          if (tries == TRIES || !server.isAlive()) {
            throw e;
          }
          Thread.sleep(250);
        }
      }
    }
  }

  public Map<String, String> properties() {
    return properties;
  }

  /** A location with all its properties. */
  String location() {
    StringBuilder location = new StringBuilder("s3://lake/warehouse?");
    properties.forEach((name, value) -> location.append(name + "=" + value + "&"));
    return location.toString();
  }

  @Override
  public void close() {
    server.destroyForcibly().onExit().join();
  }
}
