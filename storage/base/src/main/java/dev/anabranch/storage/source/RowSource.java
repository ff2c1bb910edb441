package dev.anabranch.storage.source;

import dev.anabranch.storage.type.Field;
import java.util.List;

/** Rows that never change and can be scanned any number of times: a table's state, some files. */
public interface RowSource {
  /** What {@code EXPLAIN} calls it. */
  String name();

  List<Field> fields();

  /** How many of the last fields a table function leaves out of {@code *}. */
  default int hiddenFields() {
    return 0;
  }

  /** Whether its last two fields are a file and a position, which tell its rows apart. */
  default boolean locatesRows() {
    return false;
  }

  /** An estimate for the optimizer, cheap to ask for again. No query's result may depend on it. */
  default double estimatedRows() {
    return 1000;
  }

  default FieldEstimate estimate(int field) {
    return FieldEstimate.UNKNOWN;
  }

  /**
   * The sets of fields in which rows are declared to differ, so that fixing one gives at most a
   * row. No result may depend on it: rows may share a null, and another engine may have broken the
   * rule.
   */
  default List<List<Integer>> uniqueKeys() {
    return List.of();
  }

  Scan scan(ScanRequest request);
}
