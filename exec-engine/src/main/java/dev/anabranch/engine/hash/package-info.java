/** Hash functions and the tables that joins and groupings build. Uses only vectors. */
@NullMarked
package dev.anabranch.engine.hash;

import org.jspecify.annotations.NullMarked;
