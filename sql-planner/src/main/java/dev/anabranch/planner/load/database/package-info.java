/** Reads other databases through JDBC: their names, types, rows and log positions. */
@NullMarked
package dev.anabranch.planner.load.database;

import org.jspecify.annotations.NullMarked;
