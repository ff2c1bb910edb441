/**
 * Hash, nested-loop and lateral joins of every kind, in memory or spilled. Built on {@code hash}
 * and {@code operator}, and publishes runtime filters to {@code scan}.
 */
@NullMarked
package dev.anabranch.engine.join;

import org.jspecify.annotations.NullMarked;
