package dev.anabranch.storage.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.CommitDraft;
import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.ColumnSpec;
import dev.anabranch.storage.metadata.SchemaEntry;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.version.History;
import dev.anabranch.storage.version.Ref;
import dev.anabranch.storage.version.VersionStore;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;

/** Warehouses and small steps for tests of storage. */
public final class TestWarehouses {
  private TestWarehouses() {}

  public static Settings settings(String location) {
    return new Settings(location, Map.of("user", "tester"));
  }

  public static Warehouse in(ObjectStore store) {
    return Warehouse.open(store, settings(store.root()));
  }

  public static Commit head(Warehouse warehouse, String ref) {
    return new History(warehouse.versions()).resolve(ref);
  }

  public static CatalogState state(Warehouse warehouse, String ref) {
    return warehouse.versions().stateOf(head(warehouse, ref));
  }

  public static void branch(Warehouse warehouse, String name, String from) {
    warehouse.versions().createRef(new Ref(name, Ref.Type.BRANCH, head(warehouse, from).hash()));
  }

  public static Commit commit(
      Warehouse warehouse, String branch, UnaryOperator<CatalogState> edit) {
    VersionStore versions = warehouse.versions();
    return versions
        .commit(
            branch,
            new Cancellation(),
            head -> CommitDraft.of(edit.apply(versions.stateOf(head)), "Edit"))
        .orElseThrow();
  }

  public static Commit addSchema(Warehouse warehouse, String branch, String schema) {
    return commit(warehouse, branch, state -> state.with(new SchemaEntry(schema)));
  }

  /** Creates {@code public.t (id INT, name VARCHAR(10))} on main. */
  public static void createTable(Warehouse warehouse) {
    List<ColumnSpec> columns =
        List.of(ColumnSpec.of("id", DataType.INT), ColumnSpec.of("name", DataType.varchar(10)));
    commit(warehouse, "main", warehouse.tables().create("public", "t", columns)::saveTo);
  }

  public static VersionedTable table(Warehouse warehouse, String ref) {
    return warehouse
        .tables()
        .load((TableEntry) state(warehouse, ref).relation("public", "t").orElseThrow());
  }

  public static Commit edit(Warehouse warehouse, String branch, Consumer<VersionedTable> change) {
    VersionedTable table = table(warehouse, branch);
    change.accept(table);
    return commit(warehouse, branch, table::saveTo);
  }

  /** Writes a file of one byte, which stands for one row. */
  public static DataFile newFile(VersionedTable table) {
    String location = table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet");
    try (OutputStream out = table.io().newOutputFile(location).create()) {
      out.write(7);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return DataFiles.builder(table.spec())
        .withPath(location)
        .withFileSizeInBytes(1)
        .withRecordCount(1)
        .build();
  }

  public static void append(VersionedTable table) {
    table.newAppend().appendFile(newFile(table)).commit();
  }

  public static List<DataFile> files(VersionedTable table) {
    List<DataFile> files = new ArrayList<>();
    table.newScan().planFiles().forEach(task -> files.add(task.file()));
    return files;
  }

  public static void assertFails(SqlState state, String text, Runnable action) {
    assertThatThrownBy(action::run)
        .hasMessageContaining(text)
        .isInstanceOfSatisfying(
            AnabranchException.class, error -> assertThat(error.state()).isEqualTo(state));
  }
}
