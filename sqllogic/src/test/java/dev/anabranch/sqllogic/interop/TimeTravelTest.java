package dev.anabranch.sqllogic.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Another engine's TIMESTAMP AS OF gives the rows that the branch then had, or an error. */
class TimeTravelTest extends BesideEngines {
  private long beforeSource;

  @BeforeEach
  void writeToTwoBranches() throws SQLException {
    lake.run("CREATE TABLE t (v INT); INSERT INTO t VALUES (1); FLUSH CATALOG; CREATE BRANCH dev");
    beforeSource = moment();
    lake.run("INSERT INTO t AT BRANCH dev VALUES (2); OPTIMIZE TABLE t AT BRANCH dev");
  }

  /** A millisecond after all that has happened, and before all that will. */
  private static long moment() {
    long moment = System.currentTimeMillis() + 1;
    while (System.currentTimeMillis() <= moment) {
      Thread.onSpinWait();
    }
    return moment;
  }

  private List<Integer> mainAt(long time) throws IOException {
    Table table = table("main");
    return EngineCalls.read(table, table.newScan().asOfTime(time));
  }

  @Test
  void aMergeCountsFromItsOwnTime() throws Exception {
    long beforeMerge = moment();
    lake.run("MERGE BRANCH dev");
    long afterMerge = moment();
    lake.run("CREATE TABLE u (v INT); INSERT INTO u VALUES (1); INSERT INTO t VALUES (3)");
    assertThat(mainAt(beforeSource)).containsExactly(1);
    assertThat(mainAt(beforeMerge)).containsExactly(1);
    assertThat(mainAt(afterMerge)).containsExactly(1, 2);
    Table table = table("main");
    assertThat(mainAt(table.currentSnapshot().timestampMillis())).containsExactly(1, 2, 3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"CHERRY PICK REF dev~1", "ROLLBACK TABLE t TO REF dev"})
  void soDoesAnyOtherWayToTakeTheTable(String statement) throws Exception {
    long before = moment();
    lake.run(statement);
    assertThat(mainAt(before)).containsExactly(1);
    assertThat(mainAt(moment())).containsExactly(1, 2);
  }

  @Test
  void aTransactionCountsFromItsCommit() throws Exception {
    lake.run("BEGIN; INSERT INTO t SELECT n FROM generate_series(2, 3000) s (n)");
    long before = moment();
    lake.run("COMMIT");
    assertThat(mainAt(before)).containsExactly(1);
  }

  @Test
  void nothingIsKnownOfTheTimeBeforeAnAssignment() throws Exception {
    long before = moment();
    lake.run("ALTER BRANCH main ASSIGN REF dev");
    long after = moment();
    lake.run("INSERT INTO t VALUES (3)");
    assertThatThrownBy(() -> mainAt(before)).hasMessageContaining("Cannot find a snapshot older");
    assertThat(mainAt(after)).containsExactly(1, 2);
  }
}
