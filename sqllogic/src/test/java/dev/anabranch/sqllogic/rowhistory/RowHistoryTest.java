package dev.anabranch.sqllogic.rowhistory;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/**
 * Holds {@code table_changes}, {@code table_blame} and a table's log to {@link HistoryOracle} on
 * seeded histories. {@code -Drowhistories=2000} runs more, from the seed {@code
 * -Drowhistories.from}.
 */
class RowHistoryTest {
  private static final int STEPS = 45;

  /** A side is empty where there is no row. */
  private record Change(@Nullable String commit, Map<String, String> from, Map<String, String> to) {
    String id() {
      return requireNonNull((to.isEmpty() ? from : to).get("id"));
    }

    @Override
    public String toString() {
      return commit + " " + from + " " + to;
    }
  }

  @Test
  void historiesAgreeWithTheirSnapshots() throws SQLException {
    long first = Long.getLong("rowhistories.from", 0);
    for (long seed = first; seed < first + Integer.getInteger("rowhistories", 12); seed++) {
      try (Connection connection =
          DriverManager.getConnection("jdbc:anabranch:mem:row-history-" + seed)) {
        RandomEdits table = new RandomEdits(connection, seed);
        try {
          int step = 0;
          while (step < STEPS && table.step()) {
            step++;
          }
          for (String branch : RandomEdits.BRANCHES) {
            check(table, table.head(branch));
          }
        } catch (AssertionError | SQLException | RuntimeException e) {
          throw new AssertionError(
              "Seed " + seed + ": " + e.getMessage() + "\n" + table.script(), e);
        }
      }
    }
  }

  private static void check(RandomEdits table, Snapshot head) throws SQLException {
    String at = "('" + head.name() + "') AT COMMIT " + head.hash();
    if (table.vacuumed() && !isReadable(table, head)) {
      return;
    }
    List<Change> all = changes(table, head, "SELECT * FROM table_changes" + at);
    assertApplies(table, List.of(), all, head);
    int id = table.among(List.of(0, 1, 2, 3));
    assertThat(
            changes(
                table,
                head,
                "SELECT * FROM table_changes" + at + " WHERE from_id = ? OR to_id = ?",
                id,
                id))
        .containsExactlyInAnyOrderElementsOf(
            all.stream().filter(change -> change.id().equals("" + id)).toList());
    assertThat(
            table.query("SHOW LOG FOR TABLE " + head.name() + " AT COMMIT " + head.hash()).stream()
                .map(row -> row.get("commithash")))
        .containsAll(all.stream().map(Change::commit).filter(Objects::nonNull).toList())
        .doesNotHaveDuplicates();
    checkBlame(table, head, "SELECT * FROM table_blame" + at, head.rows());
    checkBlame(
        table,
        head,
        "SELECT * FROM table_blame" + at + " WHERE id = " + id,
        head.rows().stream().filter(row -> ("" + id).equals(row.get("id"))).toList());
    checkRanges(table, head, all);
    if (!table.vacuumed()) {
      checkCommits(head, all);
    }
  }

  private static boolean isReadable(RandomEdits table, Snapshot commit) {
    try {
      return !table
          .query("SELECT count(*) FROM " + commit.name() + " AT COMMIT " + commit.hash())
          .isEmpty();
    } catch (SQLException e) {
      assertThat(e.getSQLState()).isEqualTo("VC003");
      return false;
    }
  }

  private static void checkBlame(
      RandomEdits table, Snapshot head, String sql, List<Map<String, String>> rows)
      throws SQLException {
    List<Map<String, String>> found = new ArrayList<>();
    for (Map<String, String> blamed : table.query(sql)) {
      Map<String, String> row = RandomEdits.row(blamed, "", head.columns());
      found.add(row);
      if (blamed.get("commithash") != null || !table.vacuumed()) {
        assertThat(blamed.get("commithash"))
            .as(sql + row)
            .isIn(HistoryOracle.blame(head, row).stream().map(table::builder).toList());
      }
    }
    assertThat(found).containsExactlyInAnyOrderElementsOf(rows);
  }

  private static void checkRanges(RandomEdits table, Snapshot head, List<Change> all)
      throws SQLException {
    Snapshot from =
        table.among(head.ancestors().stream().filter(one -> one.name() != null).toList());
    if (table.vacuumed() && !isReadable(table, from)) {
      return;
    }
    String range =
        "SELECT * FROM table_changes('%s', '%s', '%s')"
            .formatted(head.name(), from.hash(), head.hash());
    List<Change> later = changes(table, head, range);
    assertApplies(table, from.rowsIn(head.columns()), later, head);
    boolean onFirstParents =
        Stream.iterate(head, one -> !one.parents().isEmpty(), one -> one.parents().get(0))
            .anyMatch(from::equals);
    boolean sameColumns =
        head.ancestors().stream()
            .allMatch(one -> one.rows().isEmpty() || head.columns().containsAll(one.columns()));
    if (onFirstParents && sameColumns && !table.vacuumed()) {
      List<Change> both =
          new ArrayList<>(
              changes(
                  table,
                  head,
                  "SELECT * FROM table_changes('%s') AT COMMIT %s"
                      .formatted(from.name(), from.hash())));
      both.addAll(later);
      assertThat(both).as(range).containsExactlyInAnyOrderElementsOf(all);
    }
  }

  /** Each change is one that its commit made, and finds the row as the ones before it left it. */
  private static void assertApplies(
      RandomEdits table, List<Map<String, String>> start, List<Change> changes, Snapshot end) {
    List<Map<String, String>> rows = new ArrayList<>(start);
    for (Change change : changes) {
      assertThat(change.from().isEmpty() || rows.remove(change.from()))
          .as("%s in %s", change, changes)
          .isTrue();
      if (!change.to().isEmpty()) {
        rows.add(change.to());
      }
      Snapshot commit = table.commit(change.commit());
      if (commit == null) {
        assertThat(table.vacuumed() && change.commit() == null).as("%s", change).isTrue();
      } else {
        assertThat(change.to().isEmpty() || commit.rowsIn(end.columns()).contains(change.to()))
            .as("%s", change)
            .isTrue();
        assertThat(
                change.from().isEmpty()
                    || commit.parents().stream()
                        .anyMatch(parent -> parent.rowsIn(end.columns()).contains(change.from())))
            .as("%s, after %s", change, commit.parents())
            .isTrue();
      }
    }
    assertThat(rows)
        .as("%s then %s", start, changes)
        .containsExactlyInAnyOrderElementsOf(end.rows());
  }

  /** Where the key has held throughout, the oracle knows which commits are listed for each row. */
  private static void checkCommits(Snapshot head, List<Change> all) {
    if (!head.ancestors().stream().allMatch(Snapshot::keyed)) {
      return;
    }
    Snapshot root =
        head.ancestors().stream().filter(one -> one.parents().isEmpty()).findAny().orElseThrow();
    for (String id : List.of("0", "1", "2", "3", "4", "5")) {
      List<String> least = HistoryOracle.changes(root, head, id, head.columns(), false);
      List<String> most = HistoryOracle.changes(root, head, id, head.columns(), true);
      if (least != null && most != null) {
        List<String> listed =
            all.stream()
                .filter(change -> change.id().equals(id) && !change.from().equals(change.to()))
                .map(change -> requireNonNull(change.commit()))
                .toList();
        assertThat(isSubsequence(least, listed) && isSubsequence(listed, most))
            .as("Row %s at %s has %s, for %s to %s", id, head, listed, least, most)
            .isTrue();
      }
    }
  }

  private static boolean isSubsequence(List<String> part, List<String> whole) {
    int matched = 0;
    for (String each : whole) {
      matched += matched < part.size() && part.get(matched).equals(each) ? 1 : 0;
    }
    return matched == part.size();
  }

  private static List<Change> changes(
      RandomEdits table, Snapshot head, String sql, Object... parameters) throws SQLException {
    return table.query(sql, parameters).stream()
        .map(
            row ->
                new Change(
                    row.get("commithash"),
                    RandomEdits.row(row, "from_", head.columns()),
                    RandomEdits.row(row, "to_", head.columns())))
        .toList();
  }
}
