/**
 * Scans with their filters and joins' runtime filters fused in, and the pruning conditions derived
 * from those. Sees tables only through the interfaces of {@code source}.
 */
@NullMarked
package dev.anabranch.engine.scan;

import org.jspecify.annotations.NullMarked;
