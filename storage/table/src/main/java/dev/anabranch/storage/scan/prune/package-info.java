/**
 * Decides from bounds and partition values whether rows may match. It reads no file, and what is
 * unknown may match.
 */
@NullMarked
package dev.anabranch.storage.scan.prune;

import org.jspecify.annotations.NullMarked;
