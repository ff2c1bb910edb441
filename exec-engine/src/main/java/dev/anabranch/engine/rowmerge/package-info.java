/** Plans that compare and merge the rows of a table's states. Builds plans, and runs none. */
@NullMarked
package dev.anabranch.engine.rowmerge;

import org.jspecify.annotations.NullMarked;
