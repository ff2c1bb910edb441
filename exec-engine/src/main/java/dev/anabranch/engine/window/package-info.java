/**
 * Window functions, computed over sorted partitions in memory or on disk. Built on {@code sort} and
 * on the call states of {@code aggregate}.
 */
@NullMarked
package dev.anabranch.engine.window;

import org.jspecify.annotations.NullMarked;
