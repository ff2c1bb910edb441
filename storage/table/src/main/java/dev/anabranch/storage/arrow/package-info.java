/**
 * Hands results to applications as Arrow vectors. Uses only vectors, types and scans, and is not
 * loaded until an application asks for Arrow.
 */
@NullMarked
package dev.anabranch.storage.arrow;

import org.jspecify.annotations.NullMarked;
