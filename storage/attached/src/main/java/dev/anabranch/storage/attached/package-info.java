/**
 * Iceberg catalogs that a connection attaches beside its warehouse. They have no versions: their
 * tables are looked up as they are named, and each commit goes to their server.
 */
@NullMarked
package dev.anabranch.storage.attached;

import org.jspecify.annotations.NullMarked;
