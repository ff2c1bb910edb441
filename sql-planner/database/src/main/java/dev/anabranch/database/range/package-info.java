/**
 * The ranges of rows that overwrites replace: how a commit stores one as SQL, and how rows are
 * later tested against it. A range that cannot be stored exactly is widened, never narrowed. It
 * runs queries, and writes nothing.
 */
@NullMarked
package dev.anabranch.database.range;

import org.jspecify.annotations.NullMarked;
