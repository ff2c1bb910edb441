package dev.anabranch.sqllogic.faults;

import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A change that must happen whole or not at all, to a small warehouse with two branches. */
enum Workload {
  INSERT("INSERT INTO accounts VALUES (7, 'west', 70), (8, 'east', 80)"),
  TRANSACTION(
      "BEGIN; UPDATE accounts SET balance = balance - 5 WHERE id = 1;"
          + " INSERT INTO transfers VALUES (5); COMMIT"),
  /** Too large for a tail, so it moves the tail to files too. */
  LARGE_INSERT("INSERT INTO transfers SELECT 6 FROM generate_series(1, 3000)"),
  FLUSH("FLUSH CATALOG"),
  MERGE("MERGE BRANCH dev"),
  TAG("CREATE TAG v1"),
  COMPACTION("OPTIMIZE TABLE accounts"),
  NEW_COLUMN("ALTER TABLE transfers ADD COLUMN note VARCHAR DEFAULT 'none'"),
  /** It flushes first if it can, so which files it leaves depends on the fault. */
  VACUUM_OF_TAILS("VACUUM CATALOG RETAIN 0 SECONDS"),
  VACUUM("VACUUM CATALOG RETAIN 0 SECONDS");

  static final List<String> SET_UP =
      List.of(
          "CREATE TABLE accounts (id INT PRIMARY KEY, region VARCHAR, balance INT)"
              + " PARTITION BY (region)",
          "CREATE TABLE transfers (amount INT)",
          "INSERT INTO accounts VALUES (1, 'east', 10), (2, 'east', 20), (3, 'west', 30)",
          "INSERT INTO transfers VALUES (1)",
          "CREATE BRANCH dev",
          "UPDATE accounts AT BRANCH dev SET balance = 21 WHERE id = 2",
          "INSERT INTO transfers AT BRANCH dev VALUES (2)",
          "INSERT INTO accounts VALUES (4, 'east', 40), (5, 'east', 50)",
          "FLUSH CATALOG AT BRANCH main",
          "DELETE FROM accounts WHERE id = 4",
          "INSERT INTO transfers VALUES (3)",
          "CREATE BRANCH abandoned",
          "INSERT INTO transfers AT BRANCH abandoned VALUES (4)",
          "FLUSH CATALOG AT BRANCH abandoned",
          "DROP BRANCH abandoned");

  /** Commits and refs are counted, so that a change that leaves the rows alone shows too. */
  private static final List<String> QUERIES =
      List.of(
          "SELECT * FROM accounts ORDER BY id",
          "SELECT *, count(*) FROM transfers GROUP BY ALL ORDER BY amount",
          "SELECT * FROM accounts AT BRANCH dev ORDER BY id",
          "SELECT (SELECT count(*) FROM sys.log), count(*) FROM sys.refs");

  private static final Map<Workload, Outcomes> OUTCOMES = new EnumMap<>(Workload.class);
  private static Image start;
  private static Image closed;

  /** What the warehouse holds without the change and with it, and the table files that remain. */
  record Outcomes(List<String> before, List<String> after, Set<String> tableFiles) {}

  private final String sql;

  Workload(String sql) {
    this.sql = sql;
  }

  /** As a killed writer leaves it: some rows are in files, and both branches have tails. */
  static synchronized Image start() throws SQLException {
    if (start == null) {
      MemoryStore store = new MemoryStore();
      try (Client client = Mounts.connect(store)) {
        client.runAll(SET_UP);
        start = Image.of(store);
      }
      closed = Image.of(store);
    }
    return start;
  }

  /** What this workload starts from. Closing has flushed every tail. */
  Image image() throws SQLException {
    Image withTails = start();
    return this == VACUUM ? closed : withTails;
  }

  static List<String> contents(Client client) throws SQLException {
    List<String> lines = new ArrayList<>();
    for (String query : QUERIES) {
      lines.add(client.run(query).toString());
    }
    return lines;
  }

  /** As a process that has just started finds them. */
  static List<String> contents(ObjectStore store) throws SQLException {
    try (Client client = Mounts.connect(store)) {
      return contents(client);
    }
  }

  static Set<String> tableFiles(ObjectStore store) {
    try (Stream<ObjectStore.Listed> all = store.list("tables/")) {
      return all.map(ObjectStore.Listed::key).collect(Collectors.toSet());
    }
  }

  /** After a failure no transaction stays open. */
  void run(Client client) throws SQLException {
    try {
      client.runAll(List.of(sql.split("; ")));
    } finally {
      if (!client.connection().getAutoCommit()) {
        client.connection().rollback();
      }
    }
  }

  Outcomes outcomes() throws SQLException {
    synchronized (OUTCOMES) {
      if (!OUTCOMES.containsKey(this)) {
        MemoryStore store = image().inMemory();
        try (Client client = Mounts.connect(store)) {
          List<String> before = contents(client);
          run(client);
          OUTCOMES.put(this, new Outcomes(before, contents(client), tableFiles(store)));
        }
      }
      return OUTCOMES.get(this);
    }
  }
}
