package dev.anabranch.storage.attached;

import dev.anabranch.storage.object.OutsideStores;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** The requests that an attached catalog is sent. They fail with Iceberg's exceptions. */
public interface CatalogServer extends AutoCloseable {
  /** A kind of server that lives in its own module and is found by {@link ServiceLoader}. */
  interface Provider {
    /** The value of {@code catalog.<name>.type} that chooses it. */
    String type();

    CatalogServer connect(Attachment attachment, OutsideStores stores);
  }

  /** A staged creation: the table exists once its metadata is committed with a null base. */
  record Staged(TableOperations operations, TableMetadata metadata) {}

  /** Whether it keeps all names in lower case. */
  boolean foldsNames();

  /** Those directly below the parent. */
  List<Namespace> namespaces(Namespace parent);

  boolean exists(Namespace namespace);

  List<TableIdentifier> tables(Namespace namespace);

  Optional<TableOperations> load(TableIdentifier table);

  /** With no location, the server chooses one. */
  Staged stage(
      TableIdentifier table,
      Schema schema,
      PartitionSpec spec,
      SortOrder order,
      @Nullable String location,
      Map<String, String> properties);

  /** Leaves the table's files where they are. */
  void drop(TableIdentifier table);

  void rename(TableIdentifier from, TableIdentifier to);

  void create(Namespace namespace);

  void drop(Namespace namespace);

  @Override
  void close();
}
