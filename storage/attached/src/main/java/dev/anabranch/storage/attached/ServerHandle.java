package dev.anabranch.storage.attached;

import dev.anabranch.storage.metadata.TableHandle;
import org.apache.iceberg.TableMetadata;

/** An attached catalog's handles. They mean nothing outside their transaction. */
sealed interface ServerHandle extends TableHandle {
  /** A table known only by its name, from a listing. */
  enum Listed implements ServerHandle {
    NOT_LOADED
  }

  /** A table as the server gave it, or as the transaction has since edited it. */
  record Loaded(ServerTable table, TableMetadata metadata) implements ServerHandle {}
}
