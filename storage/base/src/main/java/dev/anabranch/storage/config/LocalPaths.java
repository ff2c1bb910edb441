package dev.anabranch.storage.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.storage.error.SqlState;
import java.io.File;
import java.net.URLDecoder;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The ways to spell a path on this machine's disk. */
public final class LocalPaths {
  private static final Pattern FILE_LOCATION =
      Pattern.compile("(?is)file:(?://(?:localhost)?(?=/))?(?!//)(?:/(?=[a-z]:))?(.*)");

  private LocalPaths() {}

  /**
   * The path of a {@code file:} location that names no host. As in Hadoop and in Iceberg's
   * metadata, it is taken as it is spelt.
   */
  public static Optional<String> ofFileLocation(String location) {
    Matcher parts = FILE_LOCATION.matcher(location);
    return parts.matches() ? Optional.of(parts.group(1)) : Optional.empty();
  }

  /**
   * What a user means by a location: {@code ~} is the home folder, and a {@code file:} URI is
   * percent-encoded. A location on another store stays as it is. Never give this a path from
   * metadata.
   */
  public static String resolve(String location) {
    if (location.equals("~")
        || location.startsWith("~/")
        || location.startsWith("~" + File.separator)) {
      return choose(location, home() + location.substring(1));
    }
    return ofFileLocation(location).map(path -> choose(path, decode(path))).orElse(location);
  }

  /**
   * Chooses between a path as written and as expanded, since {@code ~} and {@code %} are legal in
   * names. The literal path wins if it exists. For a new file or a glob the nearest existing folder
   * decides, and the literal path wins only if the expanded one's folder does not exist.
   */
  static String choose(String literal, String meant) {
    if (literal.equals(meant) || new File(literal).exists()) {
      return literal;
    }
    File literalFolder = new File(literal);
    File meantFolder = new File(meant);
    while (literalFolder != null && meantFolder != null && !meantFolder.exists()) {
      if (literalFolder.exists()) {
        return literal;
      }
      literalFolder = literalFolder.getParentFile();
      meantFolder = meantFolder.getParentFile();
    }
    return meant;
  }

  /** A path whose percent signs are not escapes of UTF-8 was not encoded at all. */
  private static String decode(String path) {
    try {
      String decoded = URLDecoder.decode(path.replace("+", "%2B"), UTF_8);
      return decoded.contains("\ufffd") ? path : decoded;
    } catch (IllegalArgumentException notEncoded) {
      return path;
    }
  }

  /** Java's own answer is "?" for a user who has no account, as in many containers. */
  private static String home() {
    return Stream.of(System.getProperty("user.home"), System.getenv("HOME"))
        .filter(Objects::nonNull)
        .filter(folder -> new File(folder).isAbsolute())
        .findFirst()
        .orElseThrow(
            () ->
                SqlState.INVALID_ARGUMENT.error(
                    "This user has no home folder for ~ to stand for. Write the whole path."));
  }
}
