package dev.anabranch.storage.attached;

import dev.anabranch.storage.fileio.OutsideIo;
import dev.anabranch.storage.object.OutsideStores;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsStorageCredentials;

/** A table's {@code FileIO}, with the S3 settings and credentials that its REST catalog vended. */
@SuppressWarnings("serial") // Iceberg asks for Serializable; the driver never serializes it.
final class VendedCredentialsIo extends OutsideIo implements SupportsStorageCredentials {
  private static final Set<String> SUPPORTED_KEYS =
      Set.of(
          "s3.endpoint",
          "s3.path-style-access",
          "s3.access-key-id",
          "s3.secret-access-key",
          "s3.session-token",
          "s3.sse.type",
          "s3.sse.key",
          "s3.sse.md5",
          "s3.acl",
          "s3.requester-pays",
          "client.region");

  private final Map<String, String> configuration;
  private volatile List<StorageCredential> credentials = List.of();

  VendedCredentialsIo(OutsideStores stores, Map<String, String> configuration) {
    super(stores);
    this.configuration = configuration;
  }

  @Override
  protected Map<String, String> grantedFor(String location) {
    Map<String, String> granted = new HashMap<>(configuration);
    credentials.stream()
        .filter(credential -> location.startsWith(credential.prefix()))
        .max(Comparator.comparingInt(credential -> credential.prefix().length()))
        .ifPresent(credential -> granted.putAll(credential.config()));
    granted.keySet().retainAll(SUPPORTED_KEYS);
    return granted;
  }

  @Override
  public void setCredentials(List<StorageCredential> credentials) {
    this.credentials = List.copyOf(credentials);
  }

  @Override
  public List<StorageCredential> credentials() {
    return credentials;
  }
}
