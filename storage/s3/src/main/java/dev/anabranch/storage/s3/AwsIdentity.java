package dev.anabranch.storage.s3;

import dev.anabranch.storage.error.SqlState;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.ContainerCredentialsProvider;
import software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.auth.credentials.SystemPropertyCredentialsProvider;
import software.amazon.awssdk.auth.credentials.WebIdentityTokenFileCredentialsProvider;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/**
 * Who signs requests. The sources are those of the SDK's default chain, in its order, but the first
 * that is set up is the only one asked. The chain would go on after a failure, so that an expired
 * login would end in writes as the machine's role.
 */
final class AwsIdentity implements AutoCloseable {
  private static final Pattern KEY = Pattern.compile("[\\x20-\\x7e]*");
  private static final int DEEPEST_CAUSE = 8;

  /** {@code failure} is the error's first sentence. */
  private record Source(String failure, AwsCredentialsProvider provider) {
    static Source of(String name, AwsCredentialsProvider provider) {
      return new Source("Cannot get AWS credentials from " + name + ".", provider);
    }
  }

  private final Supplier<Source> choice;
  private volatile @Nullable Source chosen;

  private AwsIdentity(Supplier<Source> choice) {
    this.choice = choice;
  }

  static AwsIdentity anonymous() {
    return new AwsIdentity(() -> Source.of("nobody", AnonymousCredentialsProvider.create()));
  }

  /**
   * By the keys among the properties, or else by the environment.
   *
   * @param prefix of the keys' names, such as {@code s3.}
   */
  static AwsIdentity of(Map<String, String> properties, String prefix, AwsProfile profile) {
    String id = key(properties, prefix + "access-key-id");
    String secret = key(properties, prefix + "secret-access-key");
    String token = key(properties, prefix + "session-token");
    if (id.isEmpty() && secret.isEmpty() && token.isEmpty()) {
      return new AwsIdentity(() -> firstSetUp(prefix, profile));
    }
    if (id.isEmpty() || secret.isEmpty()) {
      throw SqlState.BAD_CREDENTIALS.error(
          "Give both %saccess-key-id and %ssecret-access-key, or neither.", prefix, prefix);
    }
    AwsCredentials keys =
        token.isEmpty()
            ? AwsBasicCredentials.create(id, secret)
            : AwsSessionCredentials.create(id, secret, token);
    return new AwsIdentity(
        () -> Source.of("the properties", StaticCredentialsProvider.create(keys)));
  }

  /** The HTTP client would refuse a line break in a header, and quote the key as it did so. */
  private static String key(Map<String, String> properties, String name) {
    String key = properties.getOrDefault(name, "").strip();
    if (!KEY.matcher(key).matches()) {
      throw SqlState.BAD_CREDENTIALS.error(
          "%s holds a line break or another character that no key has. Copy it again.", name);
    }
    return key;
  }

  private static Source firstSetUp(String prefix, AwsProfile profile) {
    if (!profile.isNamedByProperty()) {
      if (isSet(System.getProperty(SdkSystemSetting.AWS_ACCESS_KEY_ID.property()))) {
        return Source.of("the JVM's properties", SystemPropertyCredentialsProvider.create());
      }
      if (isSet(SdkSystemSetting.AWS_ACCESS_KEY_ID)) {
        return Source.of("the environment", EnvironmentVariableCredentialsProvider.create());
      }
      if (isSet(SdkSystemSetting.AWS_WEB_IDENTITY_TOKEN_FILE)) {
        return Source.of(
            "the web identity token", WebIdentityTokenFileCredentialsProvider.create());
      }
    }
    if (profile.hasCredentials()) {
      return Source.of(
          "the profile '" + profile.name() + "'",
          ProfileCredentialsProvider.create(profile.name()));
    }
    if (isSet(SdkSystemSetting.AWS_CONTAINER_CREDENTIALS_RELATIVE_URI)
        || isSet(SdkSystemSetting.AWS_CONTAINER_CREDENTIALS_FULL_URI)) {
      return Source.of("the container", ContainerCredentialsProvider.builder().build());
    }
    return new Source(
        "No AWS credentials were found. Set %saccess-key-id and %ssecret-access-key, or set up a profile."
            .formatted(prefix, prefix),
        InstanceProfileCredentialsProvider.builder().profileName(profile.name()).build());
  }

  private static boolean isSet(SdkSystemSetting setting) {
    return isSet(setting.getStringValue().orElse(null));
  }

  private static boolean isSet(@Nullable String value) {
    return value != null && !value.isBlank();
  }

  private Source source() {
    Source known = chosen;
    if (known != null) {
      return known;
    }
    synchronized (this) {
      Source source = Objects.requireNonNullElseGet(chosen, choice);
      chosen = source;
      return source;
    }
  }

  /** The current keys, which the SDK caches and renews. */
  AwsCredentials credentials() {
    Source source = source();
    try {
      return source.provider().resolveCredentials();
    } catch (RuntimeException e) {
      throw Thread.currentThread().isInterrupted()
          ? SqlState.CANCELLED.error(e, "%s The thread was interrupted.", source.failure())
          : SqlState.BAD_CREDENTIALS.error(e, "%s The SDK said: %s", source.failure(), reason(e));
    }
  }

  /** The SDK often keeps the reason in a cause, behind a message of no help. */
  static String reason(Throwable failure) {
    StringBuilder reason = new StringBuilder();
    Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(DEEPEST_CAUSE)
        .flatMap(cause -> Objects.toString(cause.getMessage(), "").lines().limit(1))
        .filter(line -> reason.indexOf(line) < 0)
        .forEach(line -> reason.append(reason.isEmpty() ? "" : ": ").append(line));
    return reason.toString();
  }

  @Override
  public void close() {
    Source source = chosen;
    if (source != null && source.provider() instanceof SdkAutoCloseable provider) {
      provider.close();
    }
  }
}
