/**
 * Keeps erased rows from coming back with another warehouse's commits: what an erasure remembers of
 * them, and the screen that a transfer passes. It copies nothing, which is left to {@code remote}.
 */
@NullMarked
package dev.anabranch.storage.erasure;

import org.jspecify.annotations.NullMarked;
