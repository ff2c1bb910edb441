package dev.anabranch.ingest.row;

import dev.anabranch.storage.type.Names;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Finds a column by name, ignoring case. Failing that, it treats spaces, hyphens and underscores as
 * equal.
 */
public final class ColumnMatcher {
  public static final int NONE = -1;
  private static final Pattern GAPS = Pattern.compile("[\\s\\h_-]+");

  private final Map<String, Integer> exact = new HashMap<>();
  private final Map<String, Integer> loose = new HashMap<>();

  public ColumnMatcher(List<String> names) {
    for (int i = 0; i < names.size(); i++) {
      exact.put(Names.fold(names.get(i)), i);
      loose.merge(loosened(names.get(i)), i, (one, other) -> NONE);
    }
  }

  private static String loosened(String name) {
    String composed = Normalizer.normalize(Names.fold(name), Normalizer.Form.NFC);
    return GAPS.matcher(composed).replaceAll(" ").strip();
  }

  /** The column's position, or {@link #NONE}. */
  public int find(String name) {
    Integer position = exact.get(Names.fold(name));
    return position != null ? position : loose.getOrDefault(loosened(name), NONE);
  }
}
