/**
 * {@code VACUUM CATALOG} and {@code CHECK CATALOG}, which visit all of a warehouse's table files.
 * Reads them through {@code scan}, and leaves it to {@code version} which commits are retained.
 */
@NullMarked
package dev.anabranch.storage.maintenance;

import org.jspecify.annotations.NullMarked;
