package dev.anabranch.sqllogic.rowhistory;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Does random things to one table on three branches, and takes a snapshot of each commit. */
final class RandomEdits {
  static final List<String> BRANCHES = List.of("main", "x", "y");
  private static final int IDS = 6;
  private static final List<String> POLICIES =
      List.of(
          "",
          "",
          " ON CONFLICT KEEP SOURCE",
          " ON CONFLICT KEEP TARGET",
          " ON CONFLICT OVERWRITE",
          " ON CONFLICT DISCARD");

  private final Connection connection;
  private final Random random;
  private final boolean keyed;

  /** A rebuild knows columns by name, so a history either rebuilds or renames them. */
  private final boolean rebuilds;

  private final Map<String, Snapshot> commits = new LinkedHashMap<>();
  private final Map<String, Snapshot> heads = new HashMap<>();
  private final Map<String, String> builders = new HashMap<>();
  private final Map<String, List<String>> labels = new HashMap<>();
  private final List<String> script = new ArrayList<>();
  private String branch = "main";
  private boolean vacuumed;
  private int serial;

  RandomEdits(Connection connection, long seed) throws SQLException {
    this.connection = connection;
    this.random = new Random(seed * 7919);
    this.keyed = seed % 3 != 0;
    this.rebuilds = seed % 2 == 0;
    String root = query("SELECT commitHash FROM sys.log").get(0).get("commithash");
    heads.put(
        branch,
        new Snapshot(requireNonNull(root), List.of(), List.of(), null, keyed, Set.of(), List.of()));
    commit("CREATE TABLE t (id INT" + (keyed ? " PRIMARY KEY" : "") + ", a INT, n INT)", "t", null);
    commit("INSERT INTO t VALUES (0, 0, 0), (1, 0, 0), (2, 0, 0)", "t", null);
    if (keyed && !rebuilds) {
      commit("ALTER TABLE t ALTER n SET MERGE SUM", "t", null);
    }
    for (String other : BRANCHES.subList(1, 3)) {
      run("CREATE BRANCH " + other);
      heads.put(other, head("main"));
      labels.put(other, labels.get("main"));
    }
  }

  Snapshot head(String name) {
    return requireNonNull(heads.get(name));
  }

  @Nullable Snapshot commit(@Nullable String hash) {
    return commits.get(hash);
  }

  /** For a commit that swapped a table in, the one that built it; otherwise the same. */
  String builder(String hash) {
    return builders.getOrDefault(hash, hash);
  }

  boolean vacuumed() {
    return vacuumed;
  }

  String script() {
    return "> " + String.join("\n> ", script);
  }

  <T> T among(Collection<T> choices) {
    return List.copyOf(choices).get(random.nextInt(choices.size()));
  }

  /** False once the history has left what the oracle knows of: that commit is not recorded. */
  boolean step() throws SQLException {
    if (random.nextBoolean()) {
      branch = among(BRANCHES);
      run("USE BRANCH " + branch);
    }
    Snapshot head = head(branch);
    String t = requireNonNull(head.name());
    List<String> names = requireNonNull(labels.get(branch));
    String a = names.contains("a") ? "a" : "renamed";
    String id = String.valueOf(random.nextInt(IDS));
    String other = among(BRANCHES.stream().filter(name -> !name.equals(branch)).toList());
    int choice = random.nextInt(40);
    if (choice < 6) {
      return commit(
          "INSERT INTO %s (id, %s, n) VALUES (%s, %d, 0)".formatted(t, a, id, random.nextInt(3)),
          t,
          null);
    } else if (choice < 12) {
      return commit(
          "UPDATE %s SET %s = %d WHERE id %s %s"
              .formatted(t, a, random.nextInt(3), among(List.of("=", "=", "<")), id),
          t,
          null);
    } else if (choice < 16) {
      return commit("UPDATE %s SET n = n + 1 WHERE id = %s".formatted(t, id), t, null);
    } else if (choice < 19) {
      return commit("DELETE FROM %s WHERE id = %s".formatted(t, id), t, null);
    } else if (choice < 29) {
      String squash = choice == 28 ? " SQUASH" : "";
      return commit(
          "MERGE BRANCH " + other + " INTO " + branch + among(POLICIES) + squash,
          null,
          head(other));
    } else if (choice < 31) {
      Snapshot one = among(head(choice == 29 ? other : branch).ancestors());
      boolean plain =
          one.name() != null && one.parents().stream().allMatch(parent -> parent.name() != null);
      return !plain
          || commit(
              (choice == 29 ? "CHERRY PICK" : "REVERT") + " COMMIT " + one.hash(), null, null);
    } else if (choice < 33) {
      return commit(choice == 31 ? "OPTIMIZE TABLE " + t : "FLUSH CATALOG", t, null);
    } else if (choice == 33) {
      String next = "t" + ++serial;
      return commit("ALTER TABLE " + t + " RENAME TO " + next, next, null);
    } else if (choice == 34 && random.nextInt(3) == 0) {
      run("CREATE TAG v" + ++serial + " AT BRANCH " + other);
      run("VACUUM CATALOG RETAIN 0 SECONDS");
      vacuumed = true;
      return true;
    } else if (choice < 37 || !rebuilds) {
      return commit("ALTER TABLE " + t + " " + alteration(names, a, head.keyed()), t, null);
    }
    return rebuild(t, head, names.subList(1, names.size()), id);
  }

  private String alteration(List<String> names, String a, boolean hasKey) {
    String last = names.get(names.size() - 1);
    return switch (random.nextInt(6)) {
      case 0 -> "ALTER " + a + " TYPE " + among(List.of("BIGINT", "BIGINT", "INT"));
      case 1 -> "ALTER id TYPE BIGINT";
      case 2 ->
          rebuilds
              ? "ALTER n TYPE BIGINT"
              : "RENAME COLUMN " + a + " TO " + (a.equals("a") ? "renamed" : "a");
      case 3 -> hasKey ? "ALTER n TYPE BIGINT" : "ADD PRIMARY KEY (id)";
      default ->
          last.startsWith("c")
              ? "DROP COLUMN " + last
              : "ADD COLUMN c" + ++serial + " INT" + among(List.of("", " DEFAULT 7"));
    };
  }

  private boolean rebuild(String t, Snapshot head, List<String> names, String id)
      throws SQLException {
    String columns =
        names.stream()
            .map(name -> name + " INT")
            .collect(joining(", ", " (", head.keyed() ? ", PRIMARY KEY (id))" : ")"));
    String values =
        names.stream()
            .map(
                name -> name.equals("n") ? "n + CASE WHEN id = " + id + " THEN 1 ELSE 0 END" : name)
            .collect(joining(", "));
    String build = columns + " AS SELECT " + values + " FROM " + t + " AT COMMIT " + head.hash();
    List<String> swap =
        List.of(
            "CREATE TABLE tmp" + build,
            "ALTER TABLE " + t + " RENAME TO backup",
            "ALTER TABLE tmp RENAME TO " + t,
            "DROP TABLE backup");
    switch (random.nextInt(4)) {
      case 0 -> commit("CREATE OR REPLACE TABLE " + t + build, t, null);
      case 1 -> {
        halfway("DROP TABLE " + t);
        commit("CREATE TABLE " + t + build, t, null);
      }
      case 2 -> {
        run("BEGIN");
        for (String sql : swap) {
          run(sql);
        }
        commit("COMMIT", t, null);
      }
      default -> {
        halfway(swap.get(0));
        String built = head(branch).hash();
        halfway(swap.get(1));
        commit(swap.get(2), t, null);
        builders.put(head(branch).hash(), built);
        commit(swap.get(3), t, null);
      }
    }
    return true;
  }

  private void halfway(String sql) throws SQLException {
    run(sql);
    Snapshot old = head(branch);
    record(
        new Snapshot(
            headHash(), List.of(old), List.of(old), null, old.keyed(), old.columns(), old.rows()));
  }

  /**
   * A statement may be refused, as for a conflict. With no {@code name}, it may have renamed the
   * table.
   */
  private boolean commit(String sql, @Nullable String name, @Nullable Snapshot source)
      throws SQLException {
    try {
      run(sql);
    } catch (SQLException e) {
      if (!e.getSQLState().matches("VC.*|23.*|0A000")) {
        throw e;
      }
      return true;
    }
    Snapshot old = head(branch);
    String hash = headHash();
    if (hash.equals(old.hash())) {
      return true;
    }
    if (name == null) {
      List<Map<String, String>> tables =
          query("SELECT table_name FROM information_schema.tables WHERE table_schema = 'public'");
      if (tables.size() != 1) {
        return false;
      }
      name = requireNonNull(tables.get(0).get("table_name"));
    }
    List<Snapshot> parents = source == null ? List.of(old) : List.of(old, source);
    List<Map<String, String>> rows =
        query("SELECT * FROM (SELECT 1 AS one) AS o LEFT JOIN " + name + " ON true");
    Set<String> columns = rows.get(0).keySet().stream().map(RandomEdits::columnOf).collect(toSet());
    boolean hasKey = old.keyed();
    if (!sql.matches("(INSERT|UPDATE|DELETE) .*")) {
      try (ResultSet key = connection.getMetaData().getPrimaryKeys(null, "public", name)) {
        hasKey = key.next();
      }
    }
    labels.put(branch, List.copyOf(rows.get(0).keySet()));
    // A column that comes back has its name again, but is a new one to the history.
    for (Snapshot parent : parents) {
      if (columns.stream()
          .anyMatch(
              c ->
                  !parent.columns().contains(c)
                      && parent.ancestors().stream().anyMatch(o -> o.columns().contains(c)))) {
        return false;
      }
    }
    record(
        new Snapshot(
            hash,
            parents,
            sql.endsWith("SQUASH") ? List.of(old) : parents,
            name,
            hasKey,
            columns,
            rows.stream()
                .map(row -> row(row, "", columns))
                .filter(row -> !row.isEmpty())
                .toList()));
    return true;
  }

  private void record(Snapshot snapshot) {
    commits.put(snapshot.hash(), snapshot);
    script.add("-- " + snapshot);
    heads.put(branch, snapshot);
  }

  private String headHash() throws SQLException {
    return requireNonNull(query("SELECT commitHash FROM sys.log LIMIT 1").get(0).get("commithash"));
  }

  private static String columnOf(String label) {
    return label.equals("renamed") ? "a" : label;
  }

  /** The table's row among the columns of a result that have this prefix. */
  static Map<String, String> row(Map<String, String> result, String prefix, Set<String> columns) {
    Map<String, String> row = new TreeMap<>();
    result.forEach(
        (label, value) -> {
          if (value != null && label.startsWith(prefix) && !label.equals("one")) {
            row.put(columnOf(label.substring(prefix.length())), value);
          }
        });
    return Snapshot.cut(row, columns);
  }

  private void run(String sql) throws SQLException {
    script.add(sql);
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Each row by its labels, in lower case. */
  List<Map<String, String>> query(String sql, Object... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      List<Map<String, String>> rows = new ArrayList<>();
      try (ResultSet result = statement.executeQuery()) {
        while (result.next()) {
          Map<String, String> row = new LinkedHashMap<>();
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            row.put(
                result.getMetaData().getColumnLabel(i).toLowerCase(Locale.ROOT),
                result.getString(i));
          }
          rows.add(row);
        }
      }
      return rows;
    }
  }
}
