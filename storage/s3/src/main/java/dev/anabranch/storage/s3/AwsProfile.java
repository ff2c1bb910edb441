package dev.anabranch.storage.s3;

import dev.anabranch.storage.error.SqlState;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import software.amazon.awssdk.profiles.Profile;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.profiles.ProfileFileSystemSetting;
import software.amazon.awssdk.profiles.ProfileProperty;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.InstanceProfileRegionProvider;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;

/** The profile in AWS's shared files that a connection uses. It need not exist. */
record AwsProfile(String name, boolean isNamedByProperty) {
  static final String PROPERTY = "client.profile-name";

  private static final Pattern CREDENTIAL_SETTING =
      Pattern.compile(
          "aws_(access_key_id|secret_access_key|session_token)|sso_.*|login_session|role_arn|credential_process");

  static AwsProfile of(Map<String, String> properties) {
    String given = properties.getOrDefault(PROPERTY, "").strip();
    return given.isEmpty()
        ? new AwsProfile(ProfileFileSystemSetting.AWS_PROFILE.getStringValueOrThrow(), false)
        : new AwsProfile(given, true);
  }

  /** Reads the files. */
  ProfileFile files() {
    try {
      return ProfileFile.defaultProfileFile();
    } catch (RuntimeException e) {
      throw SqlState.INVALID_ARGUMENT.error(
          e,
          "Cannot read AWS's config and credentials files. The SDK said: %s",
          AwsIdentity.reason(e));
    }
  }

  /** One with only a region, say, leaves the choice to the container or the machine. */
  boolean hasCredentials() {
    Optional<Profile> profile = files().profile(name);
    if (profile.isEmpty() && !name.isBlank() && !name.equals("default")) {
      throw SqlState.BAD_CREDENTIALS.error(
          "%s names the profile '%s', which AWS's config and credentials files do not have.",
          isNamedByProperty ? PROPERTY : "AWS_PROFILE", name);
    }
    Set<String> settings = profile.map(found -> found.properties().keySet()).orElse(Set.of());
    // The SDK would ignore the role, and sign with the profile's own keys.
    if (settings.contains(ProfileProperty.ROLE_ARN)
        && Stream.of(
                ProfileProperty.SOURCE_PROFILE,
                ProfileProperty.CREDENTIAL_SOURCE,
                ProfileProperty.WEB_IDENTITY_TOKEN_FILE)
            .noneMatch(settings::contains)) {
      throw SqlState.BAD_CREDENTIALS.error(
          "The profile '%s' has role_arn, and so needs source_profile, credential_source or web_identity_token_file.",
          name);
    }
    return settings.stream().anyMatch(CREDENTIAL_SETTING.asMatchPredicate());
  }

  /**
   * The region that the environment or the profile names, or else {@code us-east-1}.
   *
   * @param onAws whether requests go to AWS, so that it pays to ask EC2 where this machine is
   */
  Region region(boolean onAws) {
    return new AwsRegionProviderChain(
            new SystemSettingsRegionProvider(),
            new AwsProfileRegionProvider(this::files, name),
            () -> onAws ? new InstanceProfileRegionProvider().getRegion() : Region.US_EAST_1,
            () -> Region.US_EAST_1)
        .getRegion();
  }
}
