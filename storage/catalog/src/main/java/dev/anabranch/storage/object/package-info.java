/**
 * Bytes under keys, on a disk, in memory or in a plug-in's store. Knows nothing of versions or
 * tables.
 */
@NullMarked
package dev.anabranch.storage.object;

import org.jspecify.annotations.NullMarked;
