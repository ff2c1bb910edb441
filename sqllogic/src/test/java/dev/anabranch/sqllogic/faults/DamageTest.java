package dev.anabranch.sqllogic.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * With any one file damaged, a statement gives the right answer or an error that names the file.
 * {@code -Drounds=n} damages each file n times.
 */
class DamageTest {
  private static final int ROUNDS = Integer.getInteger("rounds", 1);
  private static final List<String> SCRIPT =
      List.of(
          "SELECT * FROM accounts ORDER BY id",
          "SELECT count(*) FROM TABLE(table_files('transfers'))",
          "MERGE BRANCH dev",
          "SELECT * FROM transfers ORDER BY amount",
          "SELECT * FROM accounts WHERE region = 'east' AND balance > 15 ORDER BY id");

  private static List<String> right;

  @BeforeAll
  static void learnTheAnswers() throws SQLException {
    right = answers(Workload.start().inMemory());
  }

  private static List<String> answers(ObjectStore store) throws SQLException {
    List<String> answers = new ArrayList<>();
    try (Client client = Mounts.connect(store)) {
      for (String sql : SCRIPT) {
        List<String> rows = client.run(sql);
        answers.add(sql.startsWith("SELECT") ? rows.toString() : "");
      }
    }
    return answers;
  }

  @ParameterizedTest
  @ValueSource(strings = {"anabranch.json", "log/", "metadata.json", "-snap-", "-m-", ".parquet"})
  void damageIsNamedOrHarmless(String kind) throws SQLException {
    Random random = new Random(kind.hashCode());
    int trials = 0;
    int named = 0;
    for (String key : Workload.start().files().keySet()) {
      for (int round = 0; round < ROUNDS && key.contains(kind); round++) {
        Damage damage = Damage.values()[trials++ % Damage.values().length];
        MemoryStore store = Workload.start().inMemory();
        damage.inflict(store, key, random);
        try {
          assertThat(answers(store)).as("%s: %s", key, damage).isEqualTo(right);
        } catch (SQLException e) {
          if (!e.getSQLState().startsWith("58") || !e.getMessage().contains(key)) {
            throw new AssertionError(key + ": " + damage + " gave " + e.getSQLState(), e);
          }
          named++;
        }
      }
    }
    assertThat(named).as("errors in %d trials", trials).isPositive();
  }
}
