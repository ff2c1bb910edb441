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

/**
 * Collects a load's warnings, such as those about source columns that were left out and target
 * columns that nothing filled. Thread-safe.
 */
public final class LoadWarnings {
  private static final int MAX_NAMED = 20;

  /** What becomes of a source's column that the target lacks. */
  public enum Extra {
    WARN,
    /** The user listed the columns to fill, so the others need no warning. */
    IGNORE,
    REFUSE
  }

  private final String target;
  private final Extra extra;
  private final Consumer<String> warnings;
  private final Set<String> leftOut = new ConcurrentSkipListSet<>();
  private final Set<String> filled = ConcurrentHashMap.newKeySet();
  private final Map<String, Set<String>> sourcesByTopic = new HashMap<>();

  public LoadWarnings(String target, Extra extra, Consumer<String> warnings) {
    this.target = target;
    this.extra = extra;
    this.warnings = warnings;
  }

  /** For a preliminary pass, whose warnings would be repeated or irrelevant. */
  public static LoadWarnings silent() {
    return new LoadWarnings("", Extra.IGNORE, warning -> {});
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
    if (!leftOut.contains(path) && leftOut.size() <= MAX_NAMED) {
      leftOut.add(path);
    }
  }

  public void filled(LoadColumn column) {
    filled.add(column.name());
  }

  /**
   * Warns once for each topic and source. Past a limit of sources, one last warning says "More" and
   * the {@code topic}, such as "files may have a title".
   */
  public synchronized void warn(String topic, String source, String warning) {
    Set<String> sources = sourcesByTopic.computeIfAbsent(topic, none -> new HashSet<>());
    if (sources.size() <= MAX_NAMED && sources.add(source)) {
      warnings.accept(sources.size() <= MAX_NAMED ? warning : "More %s.".formatted(topic));
    }
  }

  /**
   * Issues the warnings about columns, after the last row. {@code whole} says that every source was
   * read to its end.
   */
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
    return String.join(", ", names.stream().limit(MAX_NAMED).toList())
        + (names.size() > MAX_NAMED ? " and more" : "");
  }
}
