/**
 * Serves a warehouse to other engines: a ref as an Iceberg {@code Catalog}, and the REST catalog
 * API over it. Uses the warehouse's refs and table metadata, and reads no rows. The catalog also
 * runs against Spark's shaded Iceberg, so it calls no Iceberg method whose signature has a Jackson,
 * Avro or Parquet type.
 */
@NullMarked
package dev.anabranch.storage.catalog;

import org.jspecify.annotations.NullMarked;
