package dev.anabranch.sqllogic.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.sqllogic.faults.Folders;
import dev.anabranch.storage.catalog.AnabranchCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** A sweep of a table's location, from any ref, finds nothing that a commit needs. */
class OrphanSweepsTest extends BesideEngines {
  private void append(String ref, int value) throws IOException {
    Table table = table(ref);
    table.newAppend().appendFile(EngineCalls.write(table, value)).commit();
  }

  @Test
  void theFilesOfEveryWriterAndRefStay() throws Exception {
    lake.run("CREATE TABLE t (v INT); INSERT INTO t VALUES (1); CREATE TAG one; CREATE BRANCH dev");
    lake.run("INSERT INTO t AT BRANCH dev VALUES (2); TRUNCATE t");
    append("dev", 3);
    append("main", 4);
    for (String ref : List.of("main", "dev", "one")) {
      EngineCalls.sweep(table(ref));
    }
    assertSound();
    assertThat(lake.lines("SELECT v FROM t AT BRANCH dev ORDER BY v"))
        .containsExactly("1", "2", "3");
    assertThat(lake.lines("SHOW CREATE TABLE t").get(0)).doesNotContain(".path");
    lake.run("MERGE BRANCH dev ON CONFLICT OVERWRITE");
  }

  @Test
  void soDoThoseOfATableThatAnEngineCreatesAndReplaces() throws Exception {
    AnabranchCatalog catalog = catalog(lake.catalogOptions("main"));
    TableIdentifier name = TableIdentifier.of("public", "t");
    org.apache.iceberg.Schema schema =
        new org.apache.iceberg.Schema(Types.NestedField.optional(1, "v", Types.IntegerType.get()));
    for (int value = 1; value <= 2; value++) {
      Transaction write = catalog.buildTable(name, schema).createOrReplaceTransaction();
      write.newAppend().appendFile(EngineCalls.write(write.table(), value)).commit();
      write.commitTransaction();
      lake.run("CREATE TAG v" + value);
    }
    EngineCalls.sweep(table("v1"));
    EngineCalls.sweep(table("v2"));
    assertSound();
  }

  @Test
  void soDoThoseOfTheFirstRelease() throws Exception {
    close();
    lake =
        new Lake(
            Folders.copy(Path.of("src/test/warehouses/format-1"), folder.resolve("old")), Map.of());
    for (String ref : List.of("main", "merged", "open", "first")) {
      EngineCalls.sweep(table(ref, "field.birds"));
    }
    assertSound();
  }

  @Test
  void anEnginesFileIsFoundAfterAMoveAndVacuumedInTime() throws Exception {
    lake.run("CREATE TABLE t (v INT)");
    append("main", 1);
    close();
    Path moved = Files.move(folder.resolve("lake"), folder.resolve("moved"));
    lake = new Lake(moved, Map.of());
    Table table = table("main");
    DataFile file = EngineCalls.write(table, 2);
    table.newAppend().appendFile(file).commit();
    assertThat(Path.of(file.location())).startsWith(moved);
    assertThat(lake.lines("SELECT v FROM t ORDER BY v")).containsExactly("1", "2");
    lake.run("TRUNCATE t; VACUUM CATALOG RETAIN 0 HOURS");
    assertThat(Path.of(file.location())).doesNotExist();
  }

  @Test
  void aClientThatIgnoresTheWritePathsIsRefused() throws Exception {
    lake.run("CREATE TABLE t (v INT)");
    Table table = table("main");
    DataFile file = EngineCalls.write(table, 1, table.location() + "/data/a.parquet");
    assertThatThrownBy(() -> table.newAppend().appendFile(file).commit())
        .hasMessageContaining("follows write.data.path");
    assertThatThrownBy(
            () -> table.updateProperties().set("write.data.path", table.location()).commit())
        .hasMessageContaining("cannot be set");
  }
}
