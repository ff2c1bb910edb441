package dev.anabranch.storage.log;

import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The keys of the log's files, and the numbers that give them their shape. */
public final class LogLayout {
  /** The number of a recent record. */
  public static final String HINT = "log/hint";

  /** A starving writer's request that the others wait. */
  public static final String CLAIM = "log/claim";

  static final String FOLDER = "log/";
  static final int CHECKPOINT_INTERVAL = 16;
  static final int RECORDS_PER_INDEX = 256;

  private static final int RECORDS_PER_FOLDER = 100_000;
  private static final int DIGITS = 12;
  private static final Pattern NUMBERED = Pattern.compile("log/(\\d+|index)/(\\d{12,18})");

  private LogLayout() {}

  public static String recordKey(long number) {
    return FOLDER + number / RECORDS_PER_FOLDER + "/" + padded(number);
  }

  /** The index of the range that holds this record. It is named after the range's last record. */
  static String indexKey(long number) {
    return FOLDER + "index/" + padded(lastOfRange(number));
  }

  static long lastOfRange(long number) {
    return number - number % RECORDS_PER_INDEX + RECORDS_PER_INDEX - 1;
  }

  private static String padded(long number) {
    String digits = Long.toString(number);
    return "0".repeat(Math.max(0, DIGITS - digits.length())) + digits;
  }

  /** For a record or an index, the newest record that must have been written before it was. */
  public static OptionalLong numberOf(String key) {
    Matcher parts = NUMBERED.matcher(key);
    return parts.matches() ? OptionalLong.of(Long.parseLong(parts.group(2))) : OptionalLong.empty();
  }
}
