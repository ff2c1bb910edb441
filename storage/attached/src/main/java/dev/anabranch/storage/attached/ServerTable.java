package dev.anabranch.storage.attached;

import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * A table as its server gave it.
 *
 * @param base its metadata then; null if it is yet to be created
 */
record ServerTable(
    TableIdentifier name, TableOperations operations, @Nullable TableMetadata base) {}
