package dev.anabranch.sqllogic.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.storage.catalog.AnabranchCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SerializationUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commits through Iceberg's own API, as any engine makes them, beside the driver's. */
class EngineCommitsTest {
  @TempDir private Path folder;
  private Lake lake;
  private final List<AnabranchCatalog> catalogs = new ArrayList<>();

  @BeforeEach
  void open() throws SQLException {
    lake = new Lake(folder.resolve("lake"), Map.of());
    lake.run(
        """
        CREATE TABLE t (id INT PRIMARY KEY, n INT CHECK (n >= 0), code INT UNIQUE);
        INSERT INTO t VALUES (1, 10, 1), (2, 20, 2); CREATE BRANCH dev; CREATE BRANCH files""");
  }

  @AfterEach
  void close() throws SQLException, IOException {
    for (AnabranchCatalog catalog : catalogs) {
      catalog.close();
    }
    lake.close();
  }

  private Table table(String ref, String name) {
    AnabranchCatalog catalog = new AnabranchCatalog();
    catalog.initialize("lake", lake.catalogOptions(ref));
    catalogs.add(catalog);
    return catalog.loadTable(TableIdentifier.of("public", name));
  }

  private static DataFile firstFileOf(Table table) throws IOException {
    try (var tasks = table.newScan().includeColumnStats().planFiles()) {
      return tasks.iterator().next().file();
    }
  }

  /** A file of rows for t that no constraint has seen, under a name that is not the driver's. */
  private DataFile fileOf(Table table, String rows) throws SQLException, IOException {
    lake.run(
        "CREATE OR REPLACE TABLE loose AT BRANCH files (id INT NOT NULL, n INT, code INT);"
            + "INSERT INTO loose AT BRANCH files VALUES "
            + rows);
    DataFile written = firstFileOf(table("files", "loose"));
    Path copy = Path.of(table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet"));
    Files.copy(Path.of(written.location()), copy);
    return DataFiles.builder(table.spec()).copy(written).withPath(copy.toString()).build();
  }

  private void append(String ref, String rows) throws SQLException, IOException {
    Table table = table(ref, "t");
    table.newAppend().appendFile(fileOf(table, rows)).commit();
  }

  private void assertConflict(String sql, String reason) {
    assertThatThrownBy(() -> lake.run(sql))
        .hasFieldOrPropertyWithValue("SQLState", "VC001")
        .hasMessageContaining(reason);
  }

  @Test
  void aTypeThatNestsTooDeeplyIsRefused() throws SQLException {
    Type deep = Types.IntegerType.get();
    for (int level = 1; level <= 101; level++) {
      deep = Types.ListType.ofOptional(level, deep);
    }
    UpdateSchema update = table("main", "t").updateSchema().addColumn("deep", deep);
    assertThatThrownBy(update::commit).hasMessageContaining("limit is 100");
    assertThat(lake.lines("SELECT * FROM t WHERE id = 1")).containsExactly("1|10|1");
  }

  @Test
  void orphansDoNotMergeAndAParentIsNotDropped() throws Exception {
    lake.run("CREATE TABLE p (id INT PRIMARY KEY); INSERT INTO p VALUES (10), (20)");
    lake.run("ALTER TABLE t ADD FOREIGN KEY (n) REFERENCES p; CREATE BRANCH keyed");
    append("keyed", "(3, 30, 3)");
    assertConflict("MERGE BRANCH keyed", "(id, n)=(3, 30)");
    assertThatThrownBy(() -> catalogs.get(0).dropTable(TableIdentifier.of("public", "p")))
        .hasMessageContaining("[public.t] refer to public.p");
  }

  @Test
  void rowsThatBreakAConstraintDoNotMergeUntilMended() throws Exception {
    append("dev", "(2, 21, 3), (4, -1, 4), (5, 50, 1)");
    lake.run("OPTIMIZE TABLE t AT BRANCH dev");
    assertConflict("MERGE BRANCH dev", "(n)=(-1)");
    lake.run("UPDATE t AT BRANCH dev SET n = 40 WHERE id = 4");
    assertConflict("MERGE BRANCH dev", "(id)=(2)");
    lake.run("DELETE FROM t AT BRANCH dev WHERE n = 20");
    assertConflict("MERGE BRANCH dev", "(code)=(1)");
    lake.run("UPDATE t AT BRANCH dev SET code = 5 WHERE id = 5; MERGE BRANCH dev");
    assertThat(lake.lines("SELECT * FROM t ORDER BY id"))
        .containsExactly("1|10|1", "2|21|3", "4|40|4", "5|50|5");
  }

  @Test
  void aDuplicateKeyConflictsWhenBothSidesChanged() throws Exception {
    append("dev", "(3, 30, 3), (3, 31, 4)");
    lake.run("UPDATE t SET n = 11 WHERE id = 1");
    assertConflict("MERGE BRANCH dev", "(id)=(3)");
    assertConflict("MERGE BRANCH dev ON CONFLICT KEEP SOURCE", "(id)=(3)");
    assertConflict("CHERRY PICK BRANCH dev", "(id)=(3)");
    lake.run("MERGE BRANCH dev ON CONFLICT DISCARD");
    assertThat(lake.lines("SELECT n FROM t ORDER BY id")).containsExactly("11", "20");
  }

  @Test
  void aDuplicateInTheBaseStopsOnlyTheMergesThatTouchIt() throws Exception {
    append("main", "(2, 21, 3)");
    lake.run(
        """
        CREATE BRANCH apart; CREATE BRANCH touching;
        UPDATE t AT BRANCH apart SET n = 11 WHERE id = 1; DELETE FROM t AT BRANCH touching WHERE n = 20;
        INSERT INTO t VALUES (7, 70, 7); MERGE BRANCH apart; DELETE FROM t WHERE n = 21""");
    assertThat(lake.lines("SELECT n FROM t ORDER BY id")).containsExactly("11", "20", "70");
    assertConflict("MERGE BRANCH touching", "(id)=(2)");
  }

  @Test
  void aKeyThatAnEngineDeclaresIsCheckedOnAllRows() throws Exception {
    lake.run(
        "CREATE TABLE u (id INT NOT NULL); INSERT INTO u VALUES (1), (1); CREATE BRANCH keyed");
    table("keyed", "u").updateSchema().setIdentifierFields("id").commit();
    assertConflict("MERGE BRANCH keyed", "(id)=(1)");
  }

  @Test
  void textPastADeclaredLengthDoesNotMerge() throws Exception {
    lake.run(
        """
        CREATE TABLE codes (code VARCHAR(2)); CREATE BRANCH wordy;
        CREATE TABLE words AT BRANCH files (code VARCHAR); INSERT INTO words AT BRANCH files VALUES ('abc')""");
    table("wordy", "codes").newAppend().appendFile(firstFileOf(table("files", "words"))).commit();
    assertConflict("MERGE BRANCH wordy", "VARCHAR(2)");
    lake.run("UPDATE codes AT BRANCH wordy SET code = substring(code, 1, 2); MERGE BRANCH wordy");
    assertThat(lake.lines("SELECT * FROM codes")).containsExactly("ab");
  }

  @Test
  void anIdMeansOneFieldOnAllBranches() throws Exception {
    Table early = table("dev", "t");
    lake.run(
        "ALTER TABLE t ADD COLUMN ours INT; UPDATE t SET ours = 7; ALTER TABLE t ADD PARTITION FIELD n");
    assertThatThrownBy(
            () -> early.updateSchema().addColumn("theirs", Types.IntegerType.get()).commit())
        .isInstanceOf(CommitFailedException.class);
    assertThatThrownBy(() -> early.updateSpec().addField("code").commit())
        .isInstanceOf(CommitFailedException.class);
    early.refresh();
    early.updateSchema().addColumn("theirs", Types.IntegerType.get()).commit();
    early.updateSpec().addField("code").commit();
    lake.run("ALTER TABLE t ADD COLUMN later INT; UPDATE t SET later = 8; MERGE BRANCH dev");
    assertThat(lake.lines("SELECT ours, theirs, later FROM t"))
        .containsExactly("7|NULL|8", "7|NULL|8");
    assertThat(table("main", "t").spec().fields())
        .extracting(field -> field.fieldId())
        .hasSize(2)
        .doesNotHaveDuplicates();
  }

  @Test
  void aFieldInsideAColumnMergesUnlessItIsDropped() throws Exception {
    lake.run(
        """
        CREATE TABLE s (id INT PRIMARY KEY, p STRUCT<x INT, y INT>); INSERT INTO s VALUES (1, ROW(1, 2));
        CREATE BRANCH grown; CREATE BRANCH shrunk; CREATE BRANCH edited;
        UPDATE s AT BRANCH edited SET p.y = 3""");
    table("grown", "s")
        .updateSchema()
        .addColumn("p", "z", Types.IntegerType.get())
        .updateColumn("p.x", Types.LongType.get())
        .commit();
    table("shrunk", "s").updateSchema().deleteColumn("p.y").commit();
    assertConflict("MERGE BRANCH edited INTO shrunk", "inside the column 'p'");
    lake.run("MERGE BRANCH edited; MERGE BRANCH grown");
    assertThat(lake.lines("SELECT s.p.x, s.p.y, s.p.z FROM s")).containsExactly("1|3|NULL");
  }

  @Test
  void anEngineAndATransactionSeeEachOthersWrites() throws Exception {
    append("main", "(3, 30, 3)");
    try (Lake other = new Lake(folder.resolve("lake"), Map.of())) {
      other.run("BEGIN; INSERT INTO t VALUES (4, 40, 4)");
      append("main", "(5, 50, 5)");
      other.run("COMMIT; BEGIN; INSERT INTO t VALUES (6, 60, 6)");
      append("main", "(6, 61, 7)");
      assertThatThrownBy(() -> other.run("COMMIT"))
          .hasFieldOrPropertyWithValue("SQLState", "40001");
    }
    assertThat(lake.lines("SELECT n FROM t ORDER BY id"))
        .containsExactly("10", "20", "30", "40", "50", "61");

    Table table = table("dev", "t");
    OverwriteFiles update =
        table
            .newOverwrite()
            .deleteFile(firstFileOf(table))
            .addFile(fileOf(table, "(1, 11, 1), (2, 20, 2)"))
            .validateFromSnapshot(table.currentSnapshot().snapshotId())
            .validateNoConflictingDeletes();
    lake.run("DELETE FROM t AT BRANCH dev WHERE id = 2");
    assertThatThrownBy(update::commit).isInstanceOf(ValidationException.class);
    assertThat(lake.lines("SELECT n FROM t AT BRANCH dev")).containsExactly("10");
  }

  @Test
  void refusesWhatAVacuumCouldNotKeep() throws Exception {
    Table table = table("dev", "t");
    long first = table.currentSnapshot().snapshotId();
    append("dev", "(3, 30, 3)");
    table.refresh();
    DataFile file = fileOf(table, "(4, 40, 4)");
    assertThatThrownBy(() -> table.manageSnapshots().rollbackTo(first).commit())
        .hasMessageContaining("ROLLBACK TABLE");
    assertThatThrownBy(() -> table.newAppend().appendFile(file).stageOnly().commit())
        .hasMessageContaining("staged");
    assertThatThrownBy(() -> table.updateLocation().setLocation(folder.toString()).commit())
        .hasMessageContaining("location");
    assertThatThrownBy(() -> table.updateProperties().set("format-version", "3").commit())
        .hasMessageContaining("format 2");
    assertThatThrownBy(
            () -> table.updateProperties().set("write.data.path", folder.toString()).commit())
        .isInstanceOf(ValidationException.class);
    assertThatThrownBy(() -> table.updateSchema().addColumn("ID", Types.LongType.get()).commit())
        .hasMessageContaining("already has a column");
    lake.run("VACUUM CATALOG RETAIN 0 SECONDS");
    table.newAppend().appendFile(file).commit();
    lake.run("VACUUM CATALOG RETAIN 0 SECONDS; CHECK CATALOG");
    assertThat(lake.lines("SELECT sum(n) FROM t AT BRANCH dev")).containsExactly("100");
  }

  @Test
  void aColumnStaysWhileFilesArePartitionedByIt() throws Exception {
    lake.run("CREATE TABLE p (a INT, b INT) PARTITIONED BY (b); INSERT INTO p VALUES (1, 2)");
    Table table = table("main", "p");
    table.updateSpec().removeField("b").commit();
    assertThatThrownBy(() -> table.updateSchema().deleteColumn("b").commit())
        .hasMessageContaining("OPTIMIZE TABLE");
    lake.run("OPTIMIZE TABLE p");
    table.refresh();
    table.updateSchema().deleteColumn("b").commit();
    lake.run("INSERT INTO p VALUES (3)");
    assertThat(lake.lines("SELECT * FROM p ORDER BY a")).containsExactly("1", "3");
    assertThat(table("main", "p").newScan().planFiles()).isNotEmpty();
  }

  @Test
  void aTableWorksOnAWorkerThatItWasSentTo() throws IOException {
    Table sent =
        SerializationUtil.deserializeFromBytes(
            SerializationUtil.serializeToBytes(table("main", "t")));
    String location = firstFileOf(sent).location();
    assertThat(sent.io().newInputFile(location).getLength())
        .isEqualTo(Files.size(Path.of(location)));
    assertThat(sent.locationProvider().newDataLocation("new.parquet"))
        .startsWith(folder.toString());
    sent.io().close();
  }

  @Test
  void writesWhereAMovedWarehouseIsNow() throws Exception {
    lake.close();
    Path moved = Files.move(folder.resolve("lake"), folder.resolve("moved"));
    lake = new Lake(moved, Map.of());
    append("main", "(3, 30, 3)");
    assertThat(lake.lines("SELECT sum(n) FROM t")).containsExactly("60");
    assertThat(folder.resolve("lake")).doesNotExist();
  }

  @Test
  void aProtectedBranchTakesNoCommit() throws SQLException, IOException {
    Table table = table("main", "t");
    DataFile file = fileOf(table, "(3, 30, 3)");
    lake.run("ALTER BRANCH main PROTECT");
    assertThatThrownBy(() -> table.newAppend().appendFile(file).commit())
        .isInstanceOf(ForbiddenException.class)
        .hasMessageContaining("42501");
    assertThatThrownBy(() -> catalogs.get(0).dropTable(TableIdentifier.of("public", "t")))
        .hasMessageContaining("42501");
    assertThat(lake.lines("SELECT count(*) FROM t")).containsExactly("2");
  }

  @Test
  void aCommitThatBeganBeforeAnErasureGoesOnFromItsFiles() throws SQLException, IOException {
    append("main", "(3, 30, 3), (4, 40, 4)");
    Table table = table("main", "t");
    Transaction begun = table.newTransaction();
    begun.newAppend().appendFile(fileOf(table, "(5, 50, 5)")).commit();
    List<String> answer = lake.lines("ERASE FROM t WHERE id IN (1, 3)");
    // The new file, its manifest and its manifest list; the file with row 3 is gone.
    assertThat(answer).filteredOn(line -> line.startsWith("not erased")).hasSize(3);

    begun.commitTransaction();
    assertThat(lake.lines("SELECT id FROM t ORDER BY id")).containsExactly("2", "4", "5");
    lake.run("CHECK CATALOG");
  }
}
