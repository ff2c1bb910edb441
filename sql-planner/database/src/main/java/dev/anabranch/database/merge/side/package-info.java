/** What each side of a merge did since the base, from its commits. */
@NullMarked
package dev.anabranch.database.merge.side;

import org.jspecify.annotations.NullMarked;
