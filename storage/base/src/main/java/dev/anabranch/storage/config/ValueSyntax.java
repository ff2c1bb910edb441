package dev.anabranch.storage.config;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How the value of a property is written. */
enum ValueSyntax {
  NAME("some text, or leave the property out"),
  PATH("a folder, or leave the property out"),
  FLAG("true or false"),
  ZONE("a zone such as UTC, Europe/Paris or +02:00"),
  SIZE("a size such as 512MB or 2GB"),
  ISOLATION("read_committed, snapshot or serializable"),
  DURATION("milliseconds, or a time such as 500ms, 30s or 2min; 0 is no limit"),
  SECONDS("a whole number of seconds from 1 to 3600"),
  THREADS("a whole number from 1 to 1024"),
  BATCH_ROWS("a whole number from 1 to 8192");

  private static final Pattern AMOUNT_AND_UNIT =
      Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?) *(?:([kmgt])(?:i?b)?|b)?");

  private static final Pattern AMOUNT_OF_TIME =
      Pattern.compile("(\\d{1,10}(?:\\.\\d{1,9})?) *(ms|s|min|h|d|)");
  private static final Map<String, Integer> MILLISECONDS =
      Map.of("", 1, "ms", 1, "s", 1000, "min", 60_000, "h", 3_600_000, "d", 86_400_000);

  private final String expectation;

  ValueSyntax(String expectation) {
    this.expectation = expectation;
  }

  String expectation() {
    return expectation;
  }

  /** The value's plain form; empty if it is not valid. */
  Optional<String> normalize(String value) {
    String plain = value.strip().toLowerCase(Locale.ROOT);
    return switch (this) {
      case NAME -> Optional.of(value).filter(name -> !name.isBlank());
      case PATH -> Optional.of(value).filter(path -> !path.isBlank()).map(LocalPaths::resolve);
      case FLAG -> Optional.of(plain).filter(flag -> flag.equals("true") || flag.equals("false"));
      case ZONE -> zone(value.strip());
      case SIZE -> bytes(plain);
      case ISOLATION -> Isolation.named(plain).map(level -> level.name().toLowerCase(Locale.ROOT));
      case DURATION -> milliseconds(plain);
      case SECONDS -> count(plain, 3600);
      case THREADS -> count(plain, 1024);
      case BATCH_ROWS -> count(plain, 8192);
    };
  }

  private static Optional<String> zone(String value) {
    try {
      return Optional.of(ZoneId.of(value).getId());
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  private static Optional<String> bytes(String value) {
    Matcher size = AMOUNT_AND_UNIT.matcher(value);
    if (!size.matches()) {
      return Optional.empty();
    }
    int power = size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2)) + 1;
    BigInteger bytes =
        new BigDecimal(size.group(1))
            .multiply(BigDecimal.valueOf(1L << (10 * power)))
            .toBigInteger();
    return bytes.bitLength() < Long.SIZE ? Optional.of(bytes.toString()) : Optional.empty();
  }

  private static Optional<String> milliseconds(String value) {
    Matcher time = AMOUNT_OF_TIME.matcher(value);
    if (!time.matches()) {
      return Optional.empty();
    }
    double amount = Double.parseDouble(time.group(1)) * MILLISECONDS.getOrDefault(time.group(2), 1);
    return amount <= Integer.MAX_VALUE
        ? Optional.of("" + (long) Math.ceil(amount))
        : Optional.empty();
  }

  private static Optional<String> count(String value, int most) {
    return Optional.of(value)
        .filter(digits -> digits.matches("[1-9]\\d{0,8}") && Integer.parseInt(digits) <= most);
  }
}
