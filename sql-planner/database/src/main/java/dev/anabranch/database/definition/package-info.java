/**
 * Lists how the definitions of tables and other objects differ between two states. It reads no
 * rows.
 */
@NullMarked
package dev.anabranch.database.definition;

import org.jspecify.annotations.NullMarked;
