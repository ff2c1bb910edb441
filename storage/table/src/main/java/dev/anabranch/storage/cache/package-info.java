/**
 * Keeps what was read from files, which never change: metadata on the heap, decoded columns in
 * Arrow memory.
 */
@NullMarked
package dev.anabranch.storage.cache;

import org.jspecify.annotations.NullMarked;
