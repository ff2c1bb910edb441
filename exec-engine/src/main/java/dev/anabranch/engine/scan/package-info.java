/** Reads sources with filters fused in, and tells them what they may skip. */
@NullMarked
package dev.anabranch.engine.scan;

import org.jspecify.annotations.NullMarked;
