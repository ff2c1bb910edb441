/**
 * Reads source databases through JDBC: their tables, types and rows, and MySQL's binary log. It
 * never writes to a source, and knows nothing of the warehouse's tables or transactions.
 */
@NullMarked
package dev.anabranch.ingest.database;

import org.jspecify.annotations.NullMarked;
