/**
 * The table functions {@code read_csv}, {@code read_json} and {@code read_parquet}: their options
 * and their schema inference. They read external files, and no table.
 */
@NullMarked
package dev.anabranch.ingest.read;

import org.jspecify.annotations.NullMarked;
