package dev.anabranch.sqllogic.history;

import java.util.List;

/** A table as a user sees it: its columns in the order of their names, and its rows as a bag. */
record Contents(List<String> columns, List<String> rows) {
  Contents {
    rows = rows.stream().sorted().toList();
  }

  static String heading(String name, boolean wide) {
    return wide ? name + " BIGINT" : name;
  }
}
