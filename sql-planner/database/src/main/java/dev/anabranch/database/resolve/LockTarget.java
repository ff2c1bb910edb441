package dev.anabranch.database.resolve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.anabranch.compiler.syntax.LockMode;
import dev.anabranch.compiler.syntax.Locking;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.regex.Pattern;

/**
 * A table and a locking clause, in a text that a plan can hold.
 *
 * @param ref empty for whichever the connection is on
 * @param table its key in the catalog
 */
public record LockTarget(LockMode mode, Locking.Wait waiting, String ref, String table) {
  private static final String SEPARATOR = "|";

  public static LockTarget parse(String text) {
    String[] parts = text.split(Pattern.quote(SEPARATOR), 4);
    return new LockTarget(
        LockMode.valueOf(parts[0]),
        Locking.Wait.valueOf(parts[1]),
        URLDecoder.decode(parts[2], UTF_8),
        parts[3]);
  }

  String text() {
    return String.join(
        SEPARATOR, mode.name(), waiting.name(), URLEncoder.encode(ref, UTF_8), table);
  }
}
