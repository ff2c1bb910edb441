/**
 * Scans external CSV, JSON and Parquet files in parallel, for {@code COPY INTO} and the {@code
 * read_*} functions. It produces batches, and touches no table or transaction.
 */
@NullMarked
package dev.anabranch.ingest.file;

import org.jspecify.annotations.NullMarked;
