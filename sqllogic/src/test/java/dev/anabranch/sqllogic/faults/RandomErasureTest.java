package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.object.MemoryStore;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * After an erasure a warehouse holds, and merges, just as a twin in which the erased people never
 * were. {@code -Derasures=n} runs more histories.
 */
class RandomErasureTest {
  private static final List<String> BRANCHES = List.of("main", "a", "b");

  private final MemoryStore store = new MemoryStore();
  private final List<String> refs = new ArrayList<>(BRANCHES);
  private final List<String> story = new ArrayList<>();
  private Random random;
  private Client real;
  private Client twin;
  private int step;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("erasures", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void leavesWhatWouldHaveBeenWithoutThem(int seed) throws SQLException {
    random = new Random(seed);
    try (Client one = Mounts.connectInMemory(store);
        Client other = Mounts.connectInMemory(new MemoryStore())) {
      real = one;
      twin = other;
      both(
          "CREATE TABLE people (id INT PRIMARY KEY, email VARCHAR, n INT)"
              + pick("", " PARTITION BY (email)", " PARTITION BY (bucket(2, id))"));
      both("CREATE TABLE events (id INT, email VARCHAR, n INT)" + pick("", " PARTITION BY (n)"));
      both("CREATE TABLE steps (step INT PRIMARY KEY)");
      write("INSERT INTO people %s", 0, 6, 0);
      write("INSERT INTO events %s", 0, 6, 0);
      // A changed address is erased only if some ref still leads to the old one.
      boolean changesAddresses = random.nextBoolean();
      if (changesAddresses) {
        tag();
      }
      both("CREATE BRANCH a; CREATE BRANCH b");
      for (step = 1; step <= 24; step++) {
        change(changesAddresses);
      }

      real.run("USE BRANCH main");
      for (String table : List.of("people", "events")) {
        assertThat(real.run("ERASE FROM %s WHERE email LIKE 'zz-gone-first%%'".formatted(table)))
            .as("%s", story)
            .noneMatch(line -> line.startsWith("not erased"));
      }
      twin.run("VACUUM CATALOG RETAIN 0 SECONDS");
      assertThat(Remains.of("zz-gone", store)).as("%s", story).isEmpty();
      assertSameRows();
      for (int merges = 0; merges < 5; merges++) {
        String merge =
            "MERGE BRANCH %s INTO %s".formatted(refs.get(random.nextInt(refs.size())), branch());
        story.add(merge);
        assertThat(outcome(real, merge)).as("%s", story).isEqualTo(outcome(twin, merge));
      }
      assertSameRows();
      real.run("CHECK CATALOG");
    }
  }

  private void change(boolean changesAddresses) throws SQLException {
    both("USE BRANCH " + branch());
    String table = pick("people", "events");
    int id = random.nextInt(6);
    int day = random.nextInt(3);
    switch (random.nextInt(12)) {
      case 0, 1 -> write("INSERT INTO " + table + " %s", 6 * step, 3, day);
      case 2 -> commit("UPDATE %s SET n = %d WHERE id = %d".formatted(table, 10 + step, id));
      case 3 -> commit("DELETE FROM %s WHERE id %% 7 = %d".formatted(table, id));
      case 4 -> write("INSERT OVERWRITE events REPLACE WHERE n = " + day + " %s", 6 * step, 3, day);
      case 5 ->
          commit(
              changesAddresses
                  ? "UPDATE people SET email = replace(email, 'first', 'later') WHERE id = " + id
                  : "INSERT OVERWRITE events REPLACE WHERE email IN ('zz-gone-first-0', 'first-1') VALUES (1, 'first-1', 9)");
      case 6 -> real.run("FLUSH CATALOG");
      case 7 -> both("OPTIMIZE TABLE " + table);
      case 8 -> tag();
      case 9 -> {
        // Each takes the other's old head, which leaves them two merge bases.
        both("CREATE BRANCH was AT BRANCH a");
        merge("MERGE BRANCH b INTO a");
        merge("MERGE BRANCH was INTO b");
        both("DROP BRANCH was");
      }
      default -> merge("MERGE BRANCH " + branch());
    }
  }

  /** Every third id is of somebody who will be erased. */
  private void write(String form, int firstId, int count, int n) throws SQLException {
    List<String> all = new ArrayList<>();
    for (int id = firstId; id < firstId + count; id++) {
      all.add("(%d, '%sfirst-%d', %d)".formatted(id, id % 3 == 0 ? "zz-gone-" : "", id, n));
    }
    List<String> others = all.stream().filter(row -> !row.contains("zz-gone")).toList();
    commit(
        form.formatted("VALUES " + String.join(", ", all)),
        form.formatted("VALUES " + String.join(", ", others)));
  }

  private void commit(String sql) throws SQLException {
    commit(sql, sql);
  }

  /** Both make a commit, even where the twin has no row to change. */
  private void commit(String sql, String inTwin) throws SQLException {
    String form = "BEGIN; %s; INSERT INTO steps VALUES (%d); COMMIT";
    story.add(sql);
    real.run(form.formatted(sql, story.size()));
    twin.run(form.formatted(inTwin, story.size()));
  }

  private void merge(String sql) throws SQLException {
    if (outcome(real, sql).isEmpty()) {
      story.add(sql);
      twin.run(sql);
    }
  }

  private static String outcome(Client client, String merge) throws SQLException {
    try {
      client.run(merge);
      return "";
    } catch (SQLException e) {
      if (!e.getSQLState().equals("VC001")) {
        throw e;
      }
      return e.getSQLState();
    }
  }

  private void tag() throws SQLException {
    refs.add("v" + step);
    both("CREATE TAG v" + step);
  }

  private void both(String sql) throws SQLException {
    story.add(sql);
    real.run(sql);
    twin.run(sql);
  }

  private void assertSameRows() throws SQLException {
    for (String ref : refs) {
      String rows =
          "SELECT 1, * FROM people AT REF %1$s UNION ALL SELECT 2, * FROM events AT REF %1$s"
              .formatted(ref);
      assertThat(real.run(rows))
          .as("%s after %s", ref, story)
          .containsExactlyInAnyOrderElementsOf(twin.run(rows));
    }
  }

  private String branch() {
    return BRANCHES.get(random.nextInt(BRANCHES.size()));
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
