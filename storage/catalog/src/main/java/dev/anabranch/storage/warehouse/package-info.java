/**
 * Opens or creates a warehouse, and ties its store, log, versions and tables together behind the
 * interface of {@code access}. The top of this module: it may use all its other packages.
 */
@NullMarked
package dev.anabranch.storage.warehouse;

import org.jspecify.annotations.NullMarked;
