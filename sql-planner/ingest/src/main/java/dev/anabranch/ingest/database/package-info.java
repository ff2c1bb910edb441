/** Reads other databases through JDBC: their names, types, rows and log positions. */
@NullMarked
package dev.anabranch.ingest.database;

import org.jspecify.annotations.NullMarked;
