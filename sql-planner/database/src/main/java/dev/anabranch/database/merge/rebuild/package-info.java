/**
 * Merges a table whose versions have different ids, because a side rebuilt it or both created it.
 */
@NullMarked
package dev.anabranch.database.merge.rebuild;

import org.jspecify.annotations.NullMarked;
