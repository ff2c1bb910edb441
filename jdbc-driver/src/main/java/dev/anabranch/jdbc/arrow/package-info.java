/**
 * The public interfaces by which rows leave and enter as Arrow. The packaged jars relocate Arrow's
 * classes, so each direction also works with plain streams.
 */
@NullMarked
package dev.anabranch.jdbc.arrow;

import org.jspecify.annotations.NullMarked;
