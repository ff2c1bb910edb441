/** Window functions, over partitions that the sort delivers whole. */
@NullMarked
package dev.anabranch.engine.window;

import org.jspecify.annotations.NullMarked;
