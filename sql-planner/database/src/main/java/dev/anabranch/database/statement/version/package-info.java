/** The statements about branches, tags and history. */
@NullMarked
package dev.anabranch.database.statement.version;

import org.jspecify.annotations.NullMarked;
