package dev.anabranch.storage.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.anabranch.storage.config.Settings;
import dev.anabranch.storage.object.ForwardingStore;
import dev.anabranch.storage.object.MemoryStore;
import dev.anabranch.storage.object.ObjectStore;
import dev.anabranch.storage.object.StoreErrors;
import dev.anabranch.storage.warehouse.Warehouse;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class DoubtfulCommitTest {
  private static final TableIdentifier NAME = TableIdentifier.of("public", "t");

  private final MemoryStore objects = new MemoryStore();
  private boolean failing;
  private boolean cutOff;

  /** Once failing, it takes the log's next record and then stops answering. */
  private final ObjectStore unreliable =
      new ForwardingStore(objects) {
        @Override
        public boolean createIfAbsent(String key, byte[] content) {
          boolean created = super.createIfAbsent(key, content);
          cutOff |= failing && key.startsWith("log/");
          if (cutOff) {
            throw StoreErrors.inDoubt(key, new IOException("timed out"));
          }
          return created;
        }

        @Override
        public Optional<byte[]> find(String key) {
          if (cutOff) {
            throw StoreErrors.of("read", key, new IOException("timed out"));
          }
          return super.find(key);
        }
      };

  private static AnabranchCatalog catalogOn(ObjectStore store) {
    Settings settings = new Settings("mem:", Map.of());
    return new AnabranchCatalog(new RefView(Warehouse.open(store, settings), settings, "main"));
  }

  @Test
  void anUnknownOutcomeDeletesNothing() {
    Table table =
        catalogOn(unreliable)
            .createTable(
                NAME, new Schema(Types.NestedField.optional(1, "n", Types.LongType.get())));
    AppendFiles append =
        table
            .newAppend()
            .appendFile(
                DataFiles.builder(table.spec())
                    .withPath("/rows.parquet")
                    .withFileSizeInBytes(9)
                    .withRecordCount(1)
                    .build());
    failing = true;
    RuntimeException failure = catchThrowableOfType(RuntimeException.class, append::commit);
    assertThat(failure).isInstanceOf(CommitStateUnknownException.class);
    assertThat(RestErrors.answerTo(failure).status()).isEqualTo(500);
    assertThat(catalogOn(objects).loadTable(NAME).newScan().planFiles()).hasSize(1);
  }

  @Test
  void aCatalogSaysWhatItsSettingsLack() {
    assertThatThrownBy(() -> new AnabranchCatalog().initialize("lake", Map.of()))
        .hasMessageContaining("'warehouse'");
    assertThatThrownBy(
            () ->
                new AnabranchCatalog()
                    .initialize("lake", Map.of("warehouse", "mem:", "branch", "dev")))
        .hasMessageContaining("'ref'");
  }
}
