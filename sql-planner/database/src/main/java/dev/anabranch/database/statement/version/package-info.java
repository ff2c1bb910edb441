/**
 * The statements about branches, tags and history. Those that change a ref do so at once, outside
 * any transaction; {@code ROLLBACK TABLE} is staged like any other write.
 */
@NullMarked
package dev.anabranch.database.statement.version;

import org.jspecify.annotations.NullMarked;
