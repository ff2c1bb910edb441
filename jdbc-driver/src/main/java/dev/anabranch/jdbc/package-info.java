/**
 * The public API: a Driver and a DataSource. The {@code junit} and {@code progress} packages are
 * public too; all others are internal and may change.
 */
@NullMarked
package dev.anabranch.jdbc;

import org.jspecify.annotations.NullMarked;
