package dev.anabranch.sqllogic.faults;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * No text gives an internal error. Each byte of an input stands for a word of the statements below,
 * so that most changes get past the lexer; a byte beyond the words stands for a character.
 */
@Tag("servers")
public class SqlFuzzTest {
  private static final List<String> STATEMENTS =
      List.of(
          "CREATE BRANCH IF NOT EXISTS b FROM COMMIT main~1 IN lake",
          "CREATE TAG b AT BRANCH dev AS OF '2999-01-01 00:00:00'",
          "DROP BRANCH IF EXISTS dev FORCE",
          "ALTER BRANCH dev ASSIGN REF main",
          "USE BRANCH dev ; SHOW LOG AT TAG b",
          "SHOW DIFF main TO dev",
          "MERGE BRANCH DRY RUN dev INTO main ON CONFLICT KEEP SOURCE EXCEPT DISCARD transfers",
          "CHERRY PICK BRANCH dev INTO main SKIP CHECKS MESSAGE 'east'",
          "REVERT COMMIT main~1 ON CONFLICT OVERWRITE",
          "ROLLBACK TABLE accounts AT BRANCH dev TO SNAPSHOT '1'",
          "CREATE OR REPLACE CHECK b AS SELECT * FROM accounts WHERE balance < 0 ; RUN CHECKS",
          "BEGIN ; DELETE FROM transfers AT BRANCH dev ; COMMIT MESSAGE ''",
          "SELECT * FROM accounts AT TIMESTAMP '2999-01-01 00:00:00' b JOIN transfers ON id = amount",
          "SELECT * FROM TABLE ( table_diff ( 'accounts' , 'main' , 'dev' ) )",
          "SELECT * FROM TABLE ( table_files ( 'accounts' ) ) AT BRANCH dev",
          "SELECT region :: INT , sum ( balance ) OVER ( ) FROM accounts QUALIFY id > 1 LIMIT 1",
          "CREATE TABLE b ( id INT PRIMARY KEY , region VARCHAR NOT NULL DEFAULT 'east' )"
              + " PARTITION BY ( bucket ( 1 , id ) ) SORTED BY ( region )",
          "ALTER TABLE accounts ADD PARTITION FIELD truncate ( 1 , region )",
          "ALTER TABLE accounts ALTER COLUMN balance TYPE BIGINT",
          "ALTER TABLE transfers RENAME COLUMN amount TO b",
          "ALTER TABLE transfers SET TBLPROPERTIES ( 'east' = '1' )",
          "INSERT INTO accounts VALUES ( 1 , 'east' , 0 ) ON CONFLICT ( id ) DO UPDATE SET balance = 1",
          "INSERT OVERWRITE accounts REPLACE WHERE region = 'east' VALUES ( 0 , 'east' , NULL )",
          "MERGE INTO accounts USING transfers ON id = amount WHEN MATCHED THEN DELETE",
          "EXPLAIN ANALYZE UPDATE accounts SET id = id + 1",
          "OPTIMIZE TABLE accounts ; VACUUM CATALOG RETAIN 0 SECONDS ; CHECK CATALOG",
          "CREATE PIPE b AS COPY INTO transfers FROM 'east' FILE_FORMAT = ( TYPE = CSV )",
          "SYNC TABLE b FROM b . b MODE INCREMENTAL APPEND CURSOR id RESET",
          "SHOW CREATE TABLE accounts ; DESCRIBE transfers");
  private static final List<String> WORDS =
      STATEMENTS.stream().flatMap(SqlFuzzTest::wordsOf).distinct().toList();
  private static final String CHARACTERS = "'\"`?-/\\\0é\ud83d";

  private static Stream<String> wordsOf(String sql) {
    return Arrays.stream(sql.split(" (?!00:00)"));
  }

  @Test
  void noTextIsAnInternalError(@TempDir Path corpus) throws Exception {
    for (String sql : STATEMENTS) {
      List<String> words = wordsOf(sql).toList();
      byte[] bytes = new byte[words.size()];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] = (byte) WORDS.indexOf(words.get(i));
      }
      Files.write(corpus.resolve("" + STATEMENTS.indexOf(sql)), bytes);
    }
    Fuzzer.run(SqlFuzzTest.class, corpus, 2000);
  }

  /** Builds the warehouse, and so loads most classes, before any input's time limit runs. */
  public static void fuzzerInitialize() throws SQLException {
    Workload.start();
  }

  public static void fuzzerTestOneInput(byte[] bytes) throws SQLException {
    StringBuilder sql = new StringBuilder();
    for (byte code : bytes) {
      int word = Byte.toUnsignedInt(code) % (WORDS.size() + CHARACTERS.length());
      sql.append(
          word < WORDS.size() ? WORDS.get(word) + " " : CHARACTERS.charAt(word - WORDS.size()));
    }
    try (Client client =
        Mounts.connect(
            Workload.start().inMemory(), Map.of("external_access", "false", "threads", "1"))) {
      client.run(sql.toString());
    } catch (SQLException e) {
      if (e.getSQLState().matches("XX...|58...") || e.getMessage().contains("org.apache")) {
        throw new AssertionError(sql.toString(), e);
      }
    }
  }
}
