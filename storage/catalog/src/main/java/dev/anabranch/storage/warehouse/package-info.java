/** Opens or creates a warehouse, and ties its store, versions and tables together. */
@NullMarked
package dev.anabranch.storage.warehouse;

import org.jspecify.annotations.NullMarked;
