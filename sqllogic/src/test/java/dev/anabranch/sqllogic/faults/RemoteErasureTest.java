package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A warehouse that has erased gets all of another's rows but those, and no file of it has their
 * values. {@code -Derasures=n} runs more histories.
 */
class RemoteErasureTest {
  private static final String SECRET = "zz-gone";
  private static final String VACUUM = "VACUUM CATALOG RETAIN 0 SECONDS";
  private static final List<String> TABLES = List.of("people", "events");

  private final MemoryStore ourStore = new MemoryStore();
  private final MemoryStore theirStore = new MemoryStore();
  private final List<String> mounted = new ArrayList<>();
  private final List<String> story = new ArrayList<>();
  private Random random;
  private Client ours;
  private Client theirs;
  private int step;

  /** Whether the other side has done something after which a row may be in doubt. */
  private boolean mayDoubt;

  /** Whether it has erased too, which also takes the new rows that have an erased row's key. */
  private boolean cured;

  /** Whether we only take pushes, and so keep no ref to what the other side builds on. */
  private boolean isHub;

  private String mount(ObjectStore store) {
    mounted.add(Mounts.mount(store));
    return mounted.get(mounted.size() - 1);
  }

  @AfterEach
  void unmount() {
    mounted.forEach(Mounts::unmount);
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("erasures", 1));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void bringsAllButTheErasedRows(int seed) throws SQLException {
    random = new Random(31L * seed * seed + seed);
    try (Client one = Mounts.connect(ourStore);
        Client other = Mounts.connect(theirStore)) {
      ours = one;
      theirs = other;
      run(
          theirs,
          "CREATE TABLE people (id INT PRIMARY KEY, email VARCHAR, n INT)"
              + pick("", " PARTITION BY (email)", " PARTITION BY (bucket(2, id))"));
      run(
          theirs,
          "CREATE TABLE events (id INT, email VARCHAR, n INT)" + pick("", " PARTITION BY (n)"));
      for (String table : TABLES) {
        run(
            theirs,
            "INSERT INTO %s SELECT id, if(id %% 3 = 0, 'zz-' || 'gone-first-', 'first-') || id, id %% 2 FROM generate_series(0, 8) g(id)"
                .formatted(table));
      }
      run(theirs, pick("FLUSH CATALOG", "SELECT 1"));
      run(theirs, "CREATE BRANCH side");
      run(ours, "CLONE FROM '%s'".formatted(mount(theirStore)));
      run(theirs, "CREATE REMOTE origin '%s'".formatted(mount(ourStore)));
      isHub = random.nextInt(3) == 0;
      if (isHub) {
        run(ours, "DROP REMOTE origin");
        run(ours, "UPDATE people SET n = 50 WHERE id = 2");
        run(ours, "DELETE FROM people AT BRANCH side WHERE id = 3");
        mayDoubt = true;
      }
      for (step = 1; step <= 3; step++) {
        change(theirs);
      }
      for (String table : TABLES) {
        run(
            ours,
            "ERASE FROM %s WHERE %s"
                .formatted(
                    table,
                    pick(
                        "email LIKE 'zz-gone%'",
                        "id IN (0, 3, 6)",
                        "email IN ('zz-gone-first-0', 'zz-gone-first-3', 'zz-gone-first-6')")));
      }
      for (; step <= 30; step++) {
        switch (random.nextInt(10)) {
          case 0, 1 -> receive();
          case 2 -> send();
          case 3, 4 -> change(ours);
          default -> change(theirs);
        }
      }
      receive();
      run(ours, VACUUM);
      run(ours, "CHECK CATALOG");
      run(theirs, "CHECK CATALOG");
    }
  }

  private void change(Client side) throws SQLException {
    run(side, "USE BRANCH " + pick("main", "main", "side"));
    String table = pick("people", "events");
    int id = random.nextInt(9);
    switch (random.nextInt(14)) {
      case 0 ->
          run(side, "INSERT INTO %s VALUES (%d, 'other-%2$d', 0)".formatted(table, 100 + step));
      case 1, 2 ->
          run(side, "UPDATE %s SET n = %d WHERE id %% 4 = %d".formatted(table, step, id % 4));
      case 3 ->
          run(
              side,
              "UPDATE people SET email = replace(email, 'first', 'later') WHERE id % 2 = "
                  + id % 2);
      case 4 -> run(side, "DELETE FROM %s WHERE id = %d".formatted(table, id));
      case 5, 6 ->
          run(
              side,
              "INSERT INTO people VALUES (%d, 'again-%d', 0) ON CONFLICT DO NOTHING"
                  .formatted(id / 3 * 3, step));
      case 7 ->
          run(
              side,
              "INSERT OVERWRITE events REPLACE WHERE email IN ('%s-first-3', 'first-1') VALUES (1, 'first-1', 9)"
                  .formatted(
                      side.run("SELECT 1 FROM events WHERE id = 3").isEmpty() ? "none" : SECRET));
      case 8 -> run(side, pick("FLUSH CATALOG", "OPTIMIZE TABLE " + table));
      case 9 -> run(side, "CREATE TAG v" + step);
      case 10 -> {
        run(side, pick(VACUUM, "ERASE FROM people WHERE id = 7"));
        mayDoubt = true;
      }
      case 11 ->
          run(
              side,
              pick(
                  "ALTER TABLE %s ALTER COLUMN id TYPE BIGINT".formatted(table),
                  "CREATE OR REPLACE TABLE events AS SELECT * FROM events"));
      case 12 -> {
        merge(
            side,
            pick("REVERT BRANCH ", "CHERRY PICK BRANCH ", "ROLLBACK TABLE " + table + " TO BRANCH ")
                + pick("main", "side"));
        mayDoubt |= side == theirs;
      }
      default -> merge(side, "MERGE BRANCH " + pick("main", "side"));
    }
  }

  private void receive() throws SQLException {
    String branch = pick("main", "side");
    boolean pushed = isHub || random.nextBoolean();
    String arrived = pushed ? "in" + step : "origin/" + branch;
    if (pushed) {
      run(theirs, "CREATE BRANCH %s AT BRANCH %s".formatted(arrived, branch));
      transfer(theirs, "PUSH BRANCH %s TO origin".formatted(arrived));
    } else {
      transfer(ours, "FETCH origin");
    }
    assertThat(Remains.of(SECRET, ourStore)).as("%s", story).isEmpty();
    List<String> sent =
        rowsOf(theirs, pushed ? arrived : branch).stream()
            .filter(row -> !row.contains(SECRET))
            .toList();
    assertThat(rowsOf(ours, arrived))
        .filteredOn(row -> sent.contains(row) || !(cured && row.contains("again")))
        .as("%s", story)
        .containsExactlyInAnyOrderElementsOf(sent);
    merge(ours, "MERGE BRANCH %s INTO %s".formatted(arrived, branch));
    if (isHub) {
      run(ours, "DROP BRANCH " + arrived);
    }
  }

  /** If it is refused, follows the advice of the message. */
  private void transfer(Client side, String sql) throws SQLException {
    for (int cures = 0; ; cures++) {
      try {
        run(side, sql);
        return;
      } catch (SQLException e) {
        assertThat(e.getMessage()).as("%s", story).contains("may bring back rows");
        assertThat(mayDoubt && cures < 2).as("%s after %s", e, story).isTrue();
        cured = true;
        run(theirs, "USE BRANCH main");
        for (String table : TABLES) {
          run(
              theirs,
              "ERASE FROM %s WHERE %s"
                  .formatted(table, cures == 0 ? "email LIKE 'zz-gone%'" : "id IN (0, 3, 6)"));
        }
      }
    }
  }

  private void send() throws SQLException {
    String branch = pick("main", "side");
    run(theirs, "FETCH origin");
    // Its two kinds of row may meet in the merge.
    mayDoubt |=
        !theirs
            .run(
                "SELECT 1 FROM people AT BRANCH origin/%s WHERE email LIKE 'again%%'"
                    .formatted(branch))
            .isEmpty();
    merge(theirs, "PULL BRANCH %s FROM origin".formatted(branch));
  }

  /** Less the row that either side may erase by itself. */
  private static List<String> rowsOf(Client side, String ref) throws SQLException {
    return side.run(
        "SELECT 1, * FROM people AT REF %1$s WHERE id <> 7 UNION ALL SELECT 2, * FROM events AT REF %1$s"
            .formatted(ref));
  }

  private void merge(Client side, String sql) throws SQLException {
    try {
      run(side, sql);
    } catch (SQLException e) {
      assertThat(e.getSQLState()).as("%s after %s", e, story).startsWith("VC");
      story.add("-- " + e.getSQLState());
    }
  }

  private void run(Client side, String sql) throws SQLException {
    story.add((side == ours ? "\n> " : "\nx> ") + sql);
    side.run(sql);
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  @Test
  void aFetchThatAnErasureOvertakesLeavesNoFileWithTheRows() throws SQLException {
    AtomicBoolean due = new AtomicBoolean();
    try (Client eraser = Mounts.connect(ourStore);
        Client source = Mounts.connect(theirStore)) {
      source.run(
          "CREATE TABLE t (id INT PRIMARY KEY, email VARCHAR, n INT); INSERT INTO t VALUES (1, 'zz-gone', 0), (2, 'b', 0)");
      eraser.run("CLONE FROM '%s'".formatted(mount(theirStore)));
      source.run("UPDATE t SET n = 1; FLUSH CATALOG");
      ObjectStore overtaken =
          new InterceptedStore(ourStore) {
            @Override
            protected <T> T call(Kind kind, String key, Supplier<T> effect) {
              synchronized (due) {
                if (kind != Kind.READ && key.startsWith("tables/") && due.getAndSet(false)) {
                  assertThatCode(() -> eraser.run("ERASE FROM t WHERE id = 1"))
                      .doesNotThrowAnyException();
                }
              }
              return effect.get();
            }
          };
      try (Client fetcher = Mounts.connect(overtaken)) {
        due.set(true);
        fetcher.run("FETCH origin");
        assertThat(fetcher.run("SELECT * FROM t AT BRANCH origin/main")).containsExactly("2|b|1");
      }
      assertThat(due).isFalse();
      assertThat(Remains.of(SECRET, ourStore)).isEmpty();
    }
  }
}
