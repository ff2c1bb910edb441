/**
 * Liquibase's plug-in. Only Liquibase loads these classes, through its services. It writes SQL as
 * for PostgreSQL, and reads the schema through JDBC's metadata and {@code information_schema}.
 */
@NullMarked
package dev.anabranch.migrations.liquibase;

import org.jspecify.annotations.NullMarked;
