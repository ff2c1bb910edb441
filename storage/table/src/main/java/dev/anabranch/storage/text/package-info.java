/**
 * Files outside the warehouse: finding them in any store, reading their CSV and JSON records, and
 * exporting rows as CSV, JSON or Parquet. It infers no types, and knows nothing of tables.
 */
@NullMarked
package dev.anabranch.storage.text;

import org.jspecify.annotations.NullMarked;
