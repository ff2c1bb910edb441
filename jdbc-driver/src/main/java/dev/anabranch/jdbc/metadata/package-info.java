/**
 * {@code DatabaseMetaData}. It reads the same catalog facts as the system tables do, through the
 * connection's session, and runs no query.
 */
@NullMarked
package dev.anabranch.jdbc.metadata;

import org.jspecify.annotations.NullMarked;
