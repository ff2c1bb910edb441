/**
 * TPC-H and TPC-DS beside DuckDB: data, queries, answers and times. Uses the product only through
 * JDBC.
 */
@NullMarked
package dev.anabranch.sqllogic.benchmark;

import org.jspecify.annotations.NullMarked;
