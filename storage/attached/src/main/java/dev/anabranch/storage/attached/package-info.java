/**
 * Iceberg catalogs that a connection attaches beside its warehouse: the REST client, and the
 * interface that Hive's plugs into. They implement {@code access} without versioning: tables are
 * looked up on demand, and each commit goes to their server.
 */
@NullMarked
package dev.anabranch.storage.attached;

import org.jspecify.annotations.NullMarked;
