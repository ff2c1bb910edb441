/**
 * Branches and tags: committing to them, resolving names, merge bases, and which commits a vacuum
 * retains. Built on {@code log} and {@code commit}, and knows nothing of Iceberg.
 */
@NullMarked
package dev.anabranch.storage.version;

import org.jspecify.annotations.NullMarked;
