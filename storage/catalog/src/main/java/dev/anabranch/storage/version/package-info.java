/** Refs, the commit loop and walks through history. Knows nothing of Iceberg. */
@NullMarked
package dev.anabranch.storage.version;

import org.jspecify.annotations.NullMarked;
