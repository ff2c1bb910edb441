package dev.anabranch.sqllogic.nessie;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Nessie stores no tails, so a batch must end in files. */
class NessieBatchTest extends OnNessie {
  @Test
  void entriesThatRunOneByOneWriteOneFile() throws SQLException {
    run("CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (0, 0), (9, 0)");
    String sql =
        """
        MERGE INTO t USING (VALUES (?)) AS s (k) ON id = k
        WHEN MATCHED THEN UPDATE SET n = n + 1 WHEN NOT MATCHED THEN INSERT VALUES (k, 1)""";
    try (PreparedStatement merge = connection.prepareStatement(sql)) {
      for (int entry = 0; entry < 12; entry++) {
        merge.setInt(1, entry % 3);
        merge.addBatch();
      }
      assertThat(merge.executeBatch()).containsOnly(1);
    }
    assertThat(rows("SELECT * FROM t")).containsExactly("0|4", "1|4", "2|4", "9|0");
    assertThat(rows("SELECT count(DISTINCT _file) FROM t WHERE n > 0")).containsExactly("1");
  }
}
