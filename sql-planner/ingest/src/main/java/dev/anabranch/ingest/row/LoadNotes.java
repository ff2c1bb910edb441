package dev.anabranch.ingest.row;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Consumer;

/** Tells the user what of a source did not reach the result. Any thread may use it. */
public final class LoadNotes {
  private static final int MOST_NAMED = 20;

  /** What becomes of a source's column that the target lacks. */
  public enum Extra {
    WARN,
    /** The user has listed the columns to fill, and needs no word about the others. */
    IGNORE,
    REFUSE
  }

  private final String target;
  private final Extra extra;
  private final Consumer<String> warnings;
  private final Set<String> leftOut = new ConcurrentSkipListSet<>();
  private final Set<String> filled = ConcurrentHashMap.newKeySet();
  private final Map<String, Set<String>> sourcesByTopic = new HashMap<>();

  public LoadNotes(String target, Extra extra, Consumer<String> warnings) {
    this.target = target;
    this.extra = extra;
    this.warnings = warnings;
  }

  /** For a pass whose rows nobody sees. */
  public static LoadNotes silent() {
    return new LoadNotes("", Extra.IGNORE, warning -> {});
  }

  public void extraColumn(String name) {
    if (extra == Extra.REFUSE) {
      throw SqlState.BAD_VALUE.error(
          "%s has a column %s that the start of its first files lacks. List the columns that you want, as in COLUMNS => '%s VARCHAR'.",
          target, name, Names.quoteIfNeeded(name));
    } else if (extra == Extra.WARN) {
      extraField(name);
    }
  }

  /** A field within a struct, by its path. */
  public void extraField(String path) {
    if (!leftOut.contains(path) && leftOut.size() <= MOST_NAMED) {
      leftOut.add(path);
    }
  }

  public void filled(LoadColumn column) {
    filled.add(column.name());
  }

  /**
   * Warns once for each source, and of only so many sources for each topic, such as "files have a
   * title".
   */
  public synchronized void warn(String topic, String source, String warning) {
    Set<String> sources = sourcesByTopic.computeIfAbsent(topic, none -> new HashSet<>());
    if (sources.size() <= MOST_NAMED && sources.add(source)) {
      warnings.accept(sources.size() <= MOST_NAMED ? warning : "More %s.".formatted(topic));
    }
  }

  /** After the last row. With {@code whole}, all the sources were read. */
  public void finish(List<LoadColumn> columns, boolean whole) {
    if (!leftOut.isEmpty()) {
      warnings.accept(
          "%s has no column for %s, which was left out.".formatted(target, list(leftOut)));
    }
    List<String> unfilled =
        columns.stream()
            .filter(column -> column.isRead() && !column.hasDefault() && !column.inferred())
            .map(LoadColumn::name)
            .filter(name -> !filled.contains(name))
            .toList();
    if (whole && !filled.isEmpty() && !unfilled.isEmpty()) {
      warnings.accept(
          "Nothing that was read has a column for %s of %s, which is null in these rows."
              .formatted(list(unfilled), target));
    }
  }

  private static String list(Collection<String> names) {
    return String.join(", ", names.stream().limit(MOST_NAMED).toList())
        + (names.size() > MOST_NAMED ? " and more" : "");
  }
}
