/**
 * A ref of a warehouse as an Iceberg {@code Catalog}, for other engines. It also runs against the
 * Iceberg that Spark brings, so it calls no Iceberg method with a Jackson, Avro or Parquet type.
 */
@NullMarked
package dev.anabranch.storage.catalog;

import org.jspecify.annotations.NullMarked;
