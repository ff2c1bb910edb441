/** Enums and domains, and the columns that have them. */
@NullMarked
package dev.anabranch.database.type;

import org.jspecify.annotations.NullMarked;
