package dev.anabranch.storage.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.version.History;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.UpdateRequirements;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.requests.CommitTransactionRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("servers")
class MultiTableCommitTest {
  private static final TableIdentifier A = TableIdentifier.of("public", "a");
  private static final TableIdentifier B = TableIdentifier.of("public", "b");
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.optional(1, "x", Types.IntegerType.get()));

  private ServedApi api;
  private ServedWarehouse warehouse;
  private RefView main;
  private RESTCatalog client;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    api = new ServedApi(folder, body -> body);
    Settings settings = new Settings(folder.toString(), Map.of());
    warehouse = new ServedWarehouse(settings);
    main = new RefView(warehouse.warehouse(), settings, "main");
    client = api.client("lake", Map.of());
    client.createTable(A, SCHEMA);
    client.createTable(B, SCHEMA);
  }

  @AfterEach
  void stop() throws IOException {
    client.close();
    warehouse.close();
    api.close();
  }

  private String message(String ref) {
    return new History(main.warehouse().versions()).resolve(ref).message();
  }

  private TableCommit append(TableIdentifier name) {
    Table table = client.loadTable(name);
    BaseTransaction change = (BaseTransaction) table.newTransaction();
    change
        .newFastAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath(table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet"))
                .withRecordCount(1)
                .withFileSizeInBytes(1)
                .build())
        .commit();
    return TableCommit.create(name, change.startMetadata(), change.currentMetadata());
  }

  @Test
  void severalTablesChangeInOneCommit() {
    client.commitTransaction(append(A), append(B));
    assertThat(message("main")).isEqualTo("APPEND public.a; APPEND public.b");
    assertThat(message("main~1")).isEqualTo("CREATE TABLE public.b");
    assertThat(client.loadTable(A).snapshots()).hasSize(1);
    assertThat(client.loadTable(B).snapshots()).hasSize(1);
  }

  @Test
  void noneChangesIfOneIsRefused() {
    TableCommit stale = append(B);
    client.commitTransaction(append(B));
    assertThatThrownBy(() -> client.commitTransaction(append(A), stale))
        .isInstanceOf(CommitFailedException.class);
    assertThatThrownBy(
            () -> client.commitTransaction(append(A), append(TableIdentifier.of("PUBLIC", "A"))))
        .isInstanceOf(BadRequestException.class)
        .hasMessageContaining("only once");
    client.dropTable(B);
    assertThatThrownBy(() -> client.commitTransaction(append(A), stale))
        .hasMessageContaining("does not exist");
    assertThat(client.loadTable(A).snapshots()).isEmpty();
  }

  @Test
  void aTableCanBeCreatedInIt() {
    TableIdentifier made = TableIdentifier.of("public", "made");
    String location = client.newCreateTableTransaction(made, SCHEMA).table().location();
    List<MetadataUpdate> updates =
        TableMetadata.newTableMetadata(SCHEMA, PartitionSpec.unpartitioned(), location, Map.of())
            .changes();
    MultiTableCommit.commit(
        main,
        new CommitTransactionRequest(
            List.of(
                request(append(A)),
                UpdateTableRequest.create(
                    made, UpdateRequirements.forCreateTable(updates), updates))));
    assertThat(message("main")).isEqualTo("APPEND public.a; CREATE TABLE public.made");
    assertThat(client.loadTable(made).schema().sameSchema(SCHEMA)).isTrue();
  }

  private static UpdateTableRequest request(TableCommit commit) {
    return UpdateTableRequest.create(commit.identifier(), commit.requirements(), commit.updates());
  }

  /** Another writer changes b just after the requirement on it has held. */
  @Test
  void aRequirementAloneMustStillHoldAtTheCommit() {
    UpdateRequirement stillEmpty =
        new UpdateRequirement.AssertRefSnapshotID("main", null) {
          @Override
          public void validate(TableMetadata base) {
            super.validate(base);
            client.commitTransaction(append(B));
          }
        };
    CommitTransactionRequest request =
        new CommitTransactionRequest(
            List.of(
                request(append(A)), UpdateTableRequest.create(B, List.of(stillEmpty), List.of())));
    assertThatThrownBy(() -> MultiTableCommit.commit(main, request))
        .isInstanceOf(CommitFailedException.class)
        .hasMessageContaining("Requirement failed");
    assertThat(client.loadTable(A).snapshots()).isEmpty();
  }
}
