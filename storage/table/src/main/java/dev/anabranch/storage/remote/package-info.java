/**
 * Clone, fetch, pull and push: copies commits, and the files that they need, between warehouses. It
 * leaves the log's part to {@code version}.
 */
@NullMarked
package dev.anabranch.storage.remote;

import org.jspecify.annotations.NullMarked;
