/**
 * JDBC connections and statements. They reach the database through its {@code Session}, and never
 * touch a plan or a table.
 */
@NullMarked
package dev.anabranch.jdbc.connection;

import org.jspecify.annotations.NullMarked;
