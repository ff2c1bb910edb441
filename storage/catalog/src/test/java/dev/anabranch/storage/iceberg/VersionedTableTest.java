package dev.anabranch.storage.iceberg;

import static dev.anabranch.storage.warehouse.TestWarehouses.assertFails;
import static dev.anabranch.storage.warehouse.TestWarehouses.branch;
import static dev.anabranch.storage.warehouse.TestWarehouses.commit;
import static dev.anabranch.storage.warehouse.TestWarehouses.edit;
import static dev.anabranch.storage.warehouse.TestWarehouses.files;
import static dev.anabranch.storage.warehouse.TestWarehouses.newFile;
import static dev.anabranch.storage.warehouse.TestWarehouses.state;
import static org.assertj.core.api.Assertions.assertThat;

import dev.anabranch.storage.commit.Commit;
import dev.anabranch.storage.commit.TableChange;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.type.ColumnSpec;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.Sequence;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.warehouse.TestWarehouses;
import dev.anabranch.storage.warehouse.Warehouse;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.PartitionField;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class VersionedTableTest {
  private final MemoryStore store = new MemoryStore();
  private final Warehouse warehouse = TestWarehouses.in(store);

  @BeforeEach
  void createTableOnTwoBranches() {
    TestWarehouses.createTable(warehouse);
    branch(warehouse, "b", "main");
  }

  /** Through a new connection, so that the metadata is parsed from its file. */
  private VersionedTable table(String ref) {
    return TestWarehouses.table(TestWarehouses.in(store), ref);
  }

  private int addColumn(String branch, String name, DataType type) {
    edit(warehouse, branch, table -> table.alter().addColumn(ColumnSpec.of(name, type)));
    return table(branch).column(name).fieldId();
  }

  private int addPartitionField(String branch, String transform, String column) {
    edit(warehouse, branch, table -> table.alter().addPartitionField(transform, column));
    List<PartitionField> fields = table(branch).spec().fields();
    return fields.get(fields.size() - 1).fieldId();
  }

  @Test
  void differentColumnsOfTwoBranchesNeverShareAnId() {
    addColumn("main", "tags", DataType.map(DataType.VARCHAR, DataType.list(DataType.INT)));
    addColumn("b", "phone", DataType.VARCHAR);
    addColumn("b", "tags", DataType.INT);
    Set<Integer> shared = new HashSet<>(table("main").shape().fieldIds());
    shared.retainAll(table("b").shape().fieldIds());
    assertThat(shared).containsExactlyInAnyOrder(1, 2);
  }

  @Test
  void oneColumnAddedOnTwoBranchesIsOneColumn() {
    int id = addColumn("main", "email", DataType.VARCHAR);
    addColumn("b", "other", DataType.INT);
    assertThat(addColumn("b", "EMAIL", DataType.VARCHAR)).isEqualTo(id);
  }

  @Test
  void branchNeverGetsAnIdThatItHasHad() {
    int dropped = addColumn("main", "x", DataType.INT);
    edit(warehouse, "main", table -> table.alter().dropColumn("x"));
    int renamed = addColumn("main", "x", DataType.INT);
    edit(warehouse, "main", table -> table.alter().renameColumn("x", "y"));
    assertThat(List.of(dropped, renamed, addColumn("main", "x", DataType.INT)))
        .doesNotHaveDuplicates();
    assertThat(table("main").entry().droppedFieldIds()).containsExactly(dropped);
  }

  @Test
  void partitionFieldIdMeansOneTransformOnAllBranches() {
    int bucket = addPartitionField("main", "bucket[4]", "id");
    assertThat(addPartitionField("b", "truncate[1]", "name")).isNotEqualTo(bucket);
    assertThat(addPartitionField("b", "bucket[4]", "id")).isEqualTo(bucket);
    edit(warehouse, "main", table -> table.alter().dropPartitionField("bucket[4]", "id"));
    assertThat(addPartitionField("main", "bucket[4]", "id")).isEqualTo(bucket);
  }

  @Test
  void columnOfAFormerPartitionFieldCanBeDropped() {
    addPartitionField("main", "identity", "name");
    assertFails(
        SqlState.DEPENDENT_OBJECTS, "partition", () -> table("main").alter().dropColumn("name"));
    edit(warehouse, "main", table -> table.alter().dropPartitionField("identity", "name"));
    edit(warehouse, "main", table -> table.alter().dropColumn("name"));
    edit(warehouse, "main", TestWarehouses::append);
    assertThat(files(table("main"))).hasSize(1);
  }

  @Test
  void identityRangesOfTwoBranchesDoNotOverlap() {
    Sequence identity = Sequence.of(10, 5);
    ColumnSpec column = new ColumnSpec("n", DataType.BIGINT, true, null, identity, null);
    edit(warehouse, "main", table -> table.alter().addColumn(column));
    branch(warehouse, "c", "main");
    int id = table("c").column("n").fieldId();
    String key = table("c").entry().counterOf(id);
    assertThat(table("main").counters().next(key, identity, Long.SIZE, 3))
        .containsExactly(10, 15, 20);
    assertThat(table("c").counters().next(key, identity, Long.SIZE, 1)).containsExactly(25);
  }

  @Test
  void newTableHasOneSchemaAndOneSpec() {
    VersionedTable table =
        warehouse.tables().create("public", "t", List.of(ColumnSpec.of("d", DataType.DATE)));
    table.alter().addPartitionField("month", "d");
    table.alter().addConstraint(new Constraint.PrimaryKey("t_pkey", List.of(1)));
    table.alter().setSortOrder(List.of(new TableShape.Sort(1, "identity", true, true)));
    commit(warehouse, "main", table::saveTo);
    VersionedTable loaded = table("main");
    assertThat(loaded.shape()).isEqualTo(table.shape());
    assertThat(loaded.specs()).containsOnlyKeys(0);
    assertThat(loaded.schemas()).containsOnlyKeys(0);
    assertThat(loaded.schema().identifierFieldIds()).containsExactly(1);
    assertThat(loaded.properties()).containsEntry("gc.enabled", "false");
  }

  @Test
  void typesOnlyWiden() {
    edit(warehouse, "main", table -> table.alter().changeType("id", DataType.BIGINT));
    edit(warehouse, "main", table -> table.alter().changeType("name", DataType.varchar(20)));
    VersionedTable table = table("main");
    assertThat(table.columns())
        .extracting(Field::type)
        .containsExactly(DataType.BIGINT, DataType.varchar(20));
    assertFails(
        SqlState.NOT_SUPPORTED, "widen", () -> table.alter().changeType("id", DataType.INT));
    assertFails(
        SqlState.NOT_SUPPORTED,
        "widen",
        () -> table.alter().changeType("name", DataType.varchar(5)));
  }

  @Test
  void propertiesThatWouldEndangerTheTableAreRefused() {
    TableAlteration alter = table("main").alter();
    assertFails(
        SqlState.NOT_SUPPORTED,
        "gc.enabled",
        () -> alter.setProperties(Map.of("gc.enabled", "true")));
    assertFails(
        SqlState.INVALID_ARGUMENT,
        "many",
        () -> alter.setProperties(Map.of("anabranch.snapshots-kept", "many")));
  }

  @Test
  void metadataKeepsFewSnapshotsAndCanStillBeRewritten() {
    edit(
        warehouse,
        "main",
        table -> table.alter().setProperties(Map.of("anabranch.snapshots-kept", "4")));
    for (int i = 0; i < 12; i++) {
      edit(warehouse, "main", TestWarehouses::append);
    }
    assertThat(table("main").snapshots()).hasSize(4);
    Commit commit =
        edit(
            warehouse,
            "main",
            table -> {
              TestWarehouses.append(table);
              table.newRewrite().deleteFile(files(table).get(0)).addFile(newFile(table)).commit();
            });
    assertThat(files(table("main"))).hasSize(13);
    assertThat(commit.changes())
        .extracting(TableChange::kind)
        .containsExactly(TableChange.Kind.APPEND, TableChange.Kind.REWRITE);
  }

  @Test
  void renamedTableIsStillTheSameTable() {
    TableEntry entry = table("main").entry();
    commit(warehouse, "main", state -> state.without(entry).with(entry.renamed("public", "u")));
    assertThat(state(warehouse, "main").sameTable(entry)).map(TableEntry::name).contains("u");
  }
}
