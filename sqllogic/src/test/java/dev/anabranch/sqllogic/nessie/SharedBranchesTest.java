package dev.anabranch.sqllogic.nessie;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.storage.nessie.Gateway;
import java.sql.Connection;
import java.util.List;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.projectnessie.error.NessieConflictException;
import org.projectnessie.model.Branch;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Operation;

/** The driver's merges and transactions beside Nessie's own merges and other engines' commits. */
class SharedBranchesTest extends OnNessie {
  private static final String KEYED =
      """
      CREATE TABLE t (id INT PRIMARY KEY, name TEXT);
      INSERT INTO t VALUES (1, 'a'), (2, 'b');
      CREATE BRANCH dev;
      """;

  private List<String> parentsInNessie(String branch) throws Exception {
    return nessie
        .api()
        .getCommitLog()
        .refName(branch)
        .get()
        .getLogEntries()
        .get(0)
        .getCommitMeta()
        .getParentCommitHashes();
  }

  @Test
  void mergesRowsThatNessieRefusesAndNessieKnowsBothParents() throws Exception {
    run(KEYED + "UPDATE t SET name = 'A' WHERE id = 1; DELETE FROM t AT BRANCH dev WHERE id = 2");
    run("CREATE TABLE fresh AT BRANCH dev AS SELECT 5 AS n");
    other.append("dev", "public.t", 3, "theirs");
    List<String> heads = List.of(other.branch("main").getHash(), other.branch("dev").getHash());
    assertThatThrownBy(() -> other.merge("dev", "main"))
        .isInstanceOf(NessieConflictException.class);

    run("MERGE BRANCH dev");
    assertThat(other.rows("main", "public.t")).containsExactly("1|A", "3|theirs");
    assertThat(parentsInNessie("main")).isEqualTo(heads);

    other.append("dev", "public.fresh", 6);
    other.merge("dev", "main");
    assertThat(rows("SELECT * FROM fresh")).containsExactly("5", "6");
    assertThat(rows("SELECT * FROM t")).containsExactly("1|A", "3|theirs");
  }

  @Test
  void aSerializableWriterMayReadATagButNoOtherBranch() throws Exception {
    run(KEYED + "CREATE TAG v1");
    String copy =
        "BEGIN ISOLATION LEVEL SERIALIZABLE; INSERT INTO t SELECT id + 2, name FROM t AT %s; COMMIT";
    assertFails("0A000", "cannot also read 'dev'", copy.formatted("BRANCH dev"));
    run(copy.formatted("TAG v1"));
    assertThat(rows("SELECT count(*) FROM t")).containsExactly("4");
  }

  @Test
  void mergesTwoBranchesThatOnlyTheyWroteTo() throws Exception {
    other.create("main", "t", 1, "base");
    run("CREATE BRANCH dev");
    other.append("main", "t", 2, "main");
    other.append("dev", "t", 3, "dev");
    other.create("dev", "at_root", 4, "new");
    assertThat(rows("SELECT diff_type, to_id FROM TABLE(table_diff('t', 'main~1', 'dev'))"))
        .containsExactly("added|3");
    run("MERGE BRANCH dev");
    assertThat(other.keys("main")).containsExactly("at_root", "t");
    assertThat(other.rows("main", "t")).containsExactly("1|base", "2|main", "3|dev");
    run("REVERT BRANCH main");
    assertThat(other.keys("main")).containsExactly("t");
    assertThat(other.rows("main", "t")).containsExactly("1|base", "2|main");
  }

  @Test
  void aRenameMeetsAChangeThoughNessieCannotRecordThatMerge() throws Exception {
    run(KEYED + "INSERT INTO t VALUES (3, 'c')");
    other
        .catalog("dev")
        .renameTable(TableIdentifier.parse("public.t"), TableIdentifier.parse("public.u"));
    run("MERGE BRANCH dev");
    assertThat(other.keys("main")).containsExactly("public", "public.u");
    assertThat(other.rows("main", "public.u")).containsExactly("1|a", "2|b", "3|c");
    assertThat(parentsInNessie("main")).hasSize(1);
    assertThat(rows("SELECT merge_base('main', 'dev')"))
        .containsExactly(other.branch("dev").getHash());
  }

  @Test
  void theirDuplicateKeyIsAConflict() throws Exception {
    run(KEYED + "INSERT INTO t VALUES (3, 'ours')");
    other.append("dev", "public.t", 1, "twice");
    assertFails("VC001", "public.t", "MERGE BRANCH dev");
  }

  @Test
  void twoColumnsWithOneFieldIdAreAConflict() throws Exception {
    run(KEYED);
    other
        .table("main", "public.t")
        .updateSchema()
        .addColumn("ours", Types.StringType.get())
        .commit();
    run("UPDATE t SET ours = 'x'");
    other
        .table("dev", "public.t")
        .updateSchema()
        .addColumn("theirs", Types.StringType.get())
        .commit();
    other.append("dev", "public.t", 3, "c", "y");
    assertFails("VC001", "'ours' and 'theirs'", "MERGE BRANCH dev");
    assertFails("VC001", "'ours' and 'theirs'", "CHERRY PICK BRANCH dev");
    run("MERGE BRANCH dev ON CONFLICT DISCARD");
    other.append("dev", "public.t", 4, "d", "z");
    assertFails("VC001", "'ours' and 'theirs'", "MERGE BRANCH dev");
  }

  @Test
  void theDriversColumnAndAnotherEnginesStayApart() throws Exception {
    run(KEYED + "ALTER TABLE t ADD COLUMN ours TEXT; UPDATE t SET ours = 'x'");
    other
        .table("dev", "public.t")
        .updateSchema()
        .addColumn("theirs", Types.StringType.get())
        .commit();
    other.append("dev", "public.t", 3, "c", "y");
    run("MERGE BRANCH dev");
    assertThat(rows("SELECT ours, theirs FROM t WHERE id = 3 AND ours IS NULL"))
        .singleElement()
        .asString()
        .endsWith("|y");
    assertThat(rows("SELECT DISTINCT ours FROM t WHERE theirs IS NULL")).containsExactly("x");
  }

  @Test
  void aColumnAndAPartOfAStructWithOneFieldIdAreAConflict() throws Exception {
    run(KEYED);
    other
        .table("main", "public.t")
        .updateSchema()
        .addColumn("third", Types.IntegerType.get())
        .addColumn("fourth", Types.IntegerType.get())
        .commit();
    run("ALTER TABLE t DROP COLUMN third");
    other
        .table("dev", "public.t")
        .updateSchema()
        .addColumn(
            "s", Types.StructType.of(Types.NestedField.optional(1, "x", Types.IntegerType.get())))
        .commit();
    assertFails("VC001", "'fourth' and 's.x'", "MERGE BRANCH dev");
  }

  @Test
  void twoTransformsWithOnePartitionFieldIdAreAConflict() throws Exception {
    run(KEYED);
    other.table("main", "public.t").updateSpec().addField("name").commit();
    run("INSERT INTO t VALUES (3, 'c')");
    other.table("dev", "public.t").updateSpec().addField("id").commit();
    run("INSERT INTO t AT BRANCH dev VALUES (4, 'd')");
    other.table("dev", "public.t").updateSpec().removeField("id").commit();
    assertFails("VC001", "partition fields", "MERGE BRANCH dev");
    run("USE BRANCH dev; ALTER TABLE t ADD PARTITION FIELD name; INSERT INTO t VALUES (5, 'e')");
    assertThat(other.table("dev", "public.t").spec().fields().get(0).fieldId()).isGreaterThan(1000);
    assertThat(rows(connection, "SELECT id FROM t WHERE name > 'c'")).containsExactly("4", "5");
  }

  @Test
  void nessiesMergeBringsOurViewsChecksAndConstraints() throws Exception {
    run(
        KEYED
            + """
            CREATE VIEW old AS SELECT 0 AS n; CREATE VIEW disputed AS SELECT 0 AS n;
            ALTER BRANCH dev ASSIGN BRANCH main;
            CREATE OR REPLACE VIEW disputed AS SELECT 1 AS n;
            USE BRANCH dev;
            CREATE OR REPLACE VIEW disputed AS SELECT 2 AS n;
            DROP VIEW old; CREATE TABLE old (n INT CHECK (n > 0));
            CREATE UNIQUE INDEX names ON t (name);
            CREATE VIEW v AS SELECT count(*) FROM t;
            CREATE CHECK c AS SELECT * FROM t WHERE id < 0;
            USE BRANCH main
            """);
    other.merge("dev", "main");
    other.append("main", "public.t", 3, "c");
    assertThat(rows("SELECT * FROM v, disputed")).containsExactly("3|1");
    assertThat(rows("RUN CHECKS")).singleElement().asString().startsWith("c|true");
    assertFails("23514", "", "INSERT INTO old VALUES (0)");
    assertFails("23505", "", "INSERT INTO t VALUES (4, 'a')");
    run("INSERT INTO old VALUES (1); INSERT INTO old AT BRANCH dev VALUES (2); MERGE BRANCH dev");
    assertThat(other.rows("main", "public.old")).containsExactly("1", "2");
  }

  @Test
  void aTransplantIsReadForWhatItHoldsAndItsRowsArriveOnce() throws Exception {
    run(
        """
        CREATE TABLE a (n INT); CREATE TABLE b (n INT); CREATE BRANCH dev; USE BRANCH dev;
        BEGIN;
        INSERT INTO a VALUES (1); INSERT INTO b VALUES (2); CREATE TABLE c (n INT CHECK (n > 0));
        COMMIT;
        USE BRANCH main
        """);
    other.create("main", "unrelated", 9, "z");
    other.transplant("dev", "main");
    assertThat(rows("SELECT n FROM a UNION ALL SELECT n FROM b UNION ALL SELECT id FROM unrelated"))
        .containsExactly("1", "2", "9");
    assertFails("23514", "", "INSERT INTO c VALUES (0)");
    run("INSERT INTO a VALUES (3); INSERT INTO a AT BRANCH dev VALUES (4)");
    assertFails("VC001", "would arrive twice", "MERGE BRANCH dev");
  }

  @Test
  void aTransactionLandsOnTopOfTheirCommitUnlessAKeyClashes() throws Exception {
    run(KEYED + "BEGIN; UPDATE t SET name = 'A' WHERE id = 1");
    other.append("main", "public.t", 3, "theirs");
    run("COMMIT; BEGIN; INSERT INTO t VALUES (4, 'ours')");
    other.append("main", "public.t", 4, "theirs");
    assertFails("40001", "", "COMMIT");
    assertThat(other.rows("main", "public.t"))
        .containsExactly("1|A", "2|b", "3|theirs", "4|theirs");
  }

  @Test
  void aLongHistoryOfTheirsIsWalkedOnlyOnce() throws Exception {
    run(KEYED + "CREATE VIEW v AS SELECT count(*) FROM t");
    int commits = 0;
    // It ends at a commit whose hash chooses it to be stored.
    for (Branch main = other.branch("main");
        commits < Integer.getInteger("commits", 300) || !main.getHash().matches("[048c]0.*");
        commits++) {
      main =
          nessie
              .api()
              .commitMultipleOperations()
              .branch(main)
              .commitMeta(CommitMeta.fromMessage("Theirs " + commits))
              .operation(Operation.Unchanged.of(ContentKey.of("x")))
              .commit();
    }
    other.append("main", "public.t", 3, "c");
    try (Gateway gateway = new Gateway(request -> request.forwardTo(nessie))) {
      for (int most : List.of(commits / 250 + 3, 1)) {
        try (Connection fresh = connect(gateway.uri())) {
          assertThat(rows(fresh, "SELECT * FROM v")).containsExactly("3");
          assertThat(gateway.takeRequests())
              .filteredOn(line -> line.contains("/history"))
              .hasSizeBetween(1, most);
        }
      }
    }
    assertThat(rows("SELECT count(*) FROM sys.log")).containsExactly("" + (commits + 5));
    run("INSERT INTO t AT BRANCH dev VALUES (4, 'd'); MERGE BRANCH dev");
    assertThat(rows("SELECT * FROM v")).containsExactly("4");
  }

  @Test
  void manyOfNessiesMergesInARowKeepWhatEachBrought() throws Exception {
    run(KEYED);
    for (int i = 0; i < 10; i++) {
      run(
          """
          ALTER BRANCH dev ASSIGN BRANCH main; USE BRANCH dev;
          BEGIN; INSERT INTO t VALUES (%1$d, ''); CREATE VIEW v%1$d AS SELECT 1; COMMIT;
          USE BRANCH main
          """
              .formatted(10 + i));
      other.merge("dev", "main");
    }
    assertThat(relations()).hasSize(11);
    assertThat(rows("SELECT count(*) FROM t")).containsExactly("12");
  }
}
