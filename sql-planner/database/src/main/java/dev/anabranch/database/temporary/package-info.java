/** A connection's temporary tables and views. */
@NullMarked
package dev.anabranch.database.temporary;

import org.jspecify.annotations.NullMarked;
