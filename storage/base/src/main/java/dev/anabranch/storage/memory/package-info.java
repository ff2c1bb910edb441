/** Counts memory against the connection's limit. Uses only errors. */
@NullMarked
package dev.anabranch.storage.memory;

import org.jspecify.annotations.NullMarked;
