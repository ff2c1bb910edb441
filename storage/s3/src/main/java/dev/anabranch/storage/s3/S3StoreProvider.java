package dev.anabranch.storage.s3;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.ObjectStoreProvider;
import dev.anabranch.storage.object.StoreIdentity;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.http.SdkHttpClient;

/**
 * Opens {@code s3://bucket/prefix}. What the properties leave out comes from AWS's environment and
 * profiles.
 */
public final class S3StoreProvider implements ObjectStoreProvider {
  private static final Pattern LOCATION =
      Pattern.compile("(?i)s3a?://([a-z0-9._-]+)(?:/+(.*?))?/*", Pattern.DOTALL);

  @Override
  public Set<String> schemes() {
    return Set.of("s3", "s3a");
  }

  @Override
  public ObjectStore open(String location, Settings settings) {
    SdkHttpClient http = new PooledHttp().createHttpClientBuilder().build();
    try {
      return open(location, settings, http, http::close);
    } catch (RuntimeException e) {
      http.close();
      throw e;
    }
  }

  @Override
  public Connections connections() {
    SdkHttpClient http = new PooledHttp().createHttpClientBuilder().build();
    return new Connections() {
      @Override
      public ObjectStore open(String location, Settings settings) {
        return S3StoreProvider.open(location, settings, http, () -> {});
      }

      @Override
      public void close() {
        http.close();
      }
    };
  }

  private static ObjectStore open(
      String location, Settings settings, SdkHttpClient http, Runnable afterClose) {
    Matcher parts = parse(location);
    return new S3Store(
        new Bucket(parts.group(1), new S3Clients(settings, http)), folder(parts), afterClose);
  }

  @Override
  public StoreIdentity identify(String location, Settings settings) {
    Matcher parts = parse(location);
    return new StoreIdentity(
        "s3://" + parts.group(1) + "/" + folder(parts),
        List.of(settings.withPrefix("s3."), settings.withPrefix("client.")));
  }

  private static Matcher parse(String location) {
    Matcher parts = LOCATION.matcher(location);
    if (!parts.matches()) {
      // The error does not quote the location: a malformed one often has keys in it.
      throw SqlState.INVALID_ARGUMENT.error(
          "An S3 location is s3://bucket/prefix. Keys go in s3.access-key-id and"
              + " s3.secret-access-key.");
    }
    return parts;
  }

  private static String folder(Matcher location) {
    String folder = Objects.requireNonNullElse(location.group(2), "");
    return folder.isEmpty() ? "" : folder + "/";
  }
}
