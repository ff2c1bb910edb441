package dev.anabranch.jdbc.review;

import dev.anabranch.jdbc.tool.ResultRows;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.ValueText;
import java.text.Normalizer;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Words a value so that no other value looks the same. Ordinary text stands bare. Text is quoted
 * inside an array, a map or a struct, and wherever a reader could miss or mistake a part of it.
 */
public final class CellText {
  /**
   * Controls, format characters such as those that reverse text, odd spaces, and Hangul's fillers.
   */
  private static final Pattern UNSEEN =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Z}\\u115f\\u1160\\u3164\\uffa0&&[^ ]]");

  private static final Pattern NOT_ASCII = Pattern.compile("[^ -~]");
  private static final Pattern MISTAKABLE = Pattern.compile("\\A(\\z|[ ']|(?i:null)\\z)| \\z");
  private static final String CUT = "…";

  private CellText() {}

  /** Null for a null. */
  public static @Nullable String of(@Nullable Object value, DataType type, ZoneId zone) {
    if (value instanceof String text
        && !MISTAKABLE.matcher(text).find()
        && !UNSEEN.matcher(text).find()) {
      return text;
    }
    return value == null ? null : literal(value, type, zone);
  }

  public static List<@Nullable String> of(ResultRows row, int first, int count) {
    List<@Nullable String> cells = new ArrayList<>();
    for (int i = first; i < first + count; i++) {
      cells.add(of(row.value(i), row.type(i), row.zone()));
    }
    return cells;
  }

  private static String literal(@Nullable Object value, DataType type, ZoneId zone) {
    if (value instanceof String text) {
      return "'" + visible(text.replace("\\", "\\\\").replace("'", "\\'")) + "'";
    } else if (value == null || !type.kind().isContainer()) {
      return ValueText.of(value, type, zone);
    }
    StringJoiner parts = new StringJoiner(", ");
    if (value instanceof Map<?, ?> map) {
      map.forEach(
          (key, item) ->
              parts.add(
                  literal(key, type.child(0), zone) + ": " + literal(item, type.child(1), zone)));
      return "{" + parts + "}";
    }
    List<?> items = (List<?>) value;
    boolean struct = type.kind() == TypeKind.STRUCT;
    for (int i = 0; i < items.size(); i++) {
      Field field = type.fields().get(struct ? i : 0);
      parts.add(
          (struct ? Names.quoteIfNeeded(field.name()) + ": " : "")
              + literal(items.get(i), field.type(), zone));
    }
    return struct ? "{" + parts + "}" : "[" + parts + "]";
  }

  /** Escapes the characters that would not show, line breaks among them. */
  public static String visible(String text) {
    return escaped(UNSEEN, text);
  }

  private static String escaped(Pattern characters, String text) {
    return characters
        .matcher(text)
        .replaceAll(
            found ->
                switch (found.group()) {
                  case "\n" -> "\\\\n";
                  case "\r" -> "\\\\r";
                  case "\t" -> "\\\\t";
                  default -> "\\\\u{%x}".formatted(found.group().codePointAt(0));
                });
  }

  /**
   * Prepares the versions of one cell to be shown together. They are cut to about {@code length}
   * characters around their first difference, and spelt out if they differ only in how letters are
   * composed.
   */
  public static List<@Nullable String> together(List<@Nullable String> versions, int length) {
    List<@Nullable String> shown = new ArrayList<>(versions);
    List<String> distinct = distinct(shown);
    if (distinct.size() > 1
        && distinct.stream()
                .map(text -> Normalizer.normalize(text, Normalizer.Form.NFC))
                .distinct()
                .count()
            < distinct.size()) {
      shown.replaceAll(text -> text == null ? null : escaped(NOT_ASCII, text));
      distinct = distinct(shown);
    }
    if (distinct.stream().anyMatch(text -> text.length() > length)) {
      int difference = firstDifference(distinct);
      int start = difference > length / 2 ? difference - length / 4 : 0;
      shown.replaceAll(
          text -> text == null || text.isEmpty() ? text : cut(text, start, start + length));
    }
    return shown;
  }

  private static int firstDifference(List<String> distinct) {
    char[] first = distinct.get(0).toCharArray();
    return distinct.stream()
        .skip(1)
        .mapToInt(other -> Arrays.mismatch(first, other.toCharArray()))
        .min()
        .orElse(0);
  }

  private static List<String> distinct(List<@Nullable String> versions) {
    return versions.stream()
        .flatMap(Stream::ofNullable)
        .filter(text -> !text.isEmpty())
        .distinct()
        .toList();
  }

  /**
   * The part between two offsets, with a mark at each end where there was more. It splits no
   * character.
   */
  public static String cut(String text, int start, int end) {
    return (start > 0 ? CUT : "")
        + text.substring(boundary(text, start), boundary(text, end))
        + (end < text.length() ? CUT : "");
  }

  private static int boundary(String text, int offset) {
    return offset >= text.length()
        ? text.length()
        : offset > 0 && Character.isLowSurrogate(text.charAt(offset)) ? offset - 1 : offset;
  }
}
