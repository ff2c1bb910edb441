package dev.anabranch.storage.attached;

import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import java.util.function.Consumer;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/**
 * A table to be created by a server that cannot stage it. Until it exists, its folder and its field
 * ids are not known, so it takes no rows.
 */
record UnstagedTable(
    TableIdentifier name, TableMetadata current, FileIO io, Consumer<TableMetadata> create)
    implements TableOperations {
  @Override
  public TableMetadata refresh() {
    return current;
  }

  @Override
  public void commit(@Nullable TableMetadata base, TableMetadata metadata) {
    create.accept(metadata);
  }

  @Override
  public String metadataFileLocation(String fileName) {
    throw takesNoRows();
  }

  @Override
  public LocationProvider locationProvider() {
    throw takesNoRows();
  }

  private AnabranchException takesNoRows() {
    return SqlState.NOT_SUPPORTED.error(
        "The catalog cannot create %s together with its rows. Create it with its columns, commit, and then insert.",
        name);
  }
}
