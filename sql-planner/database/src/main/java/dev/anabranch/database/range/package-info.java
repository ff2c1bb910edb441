/**
 * The ranges of rows that overwrites replace: how a commit stores one, and which rows it holds
 * later. A range that cannot be told exactly is made wider, never narrower.
 */
@NullMarked
package dev.anabranch.database.range;

import org.jspecify.annotations.NullMarked;
