/**
 * Immutable, content-addressed objects: commits, catalog tries and load histories. Uses the object
 * store and the entries of {@code metadata}, and knows nothing of refs or of Iceberg.
 */
@NullMarked
package dev.anabranch.storage.commit;

import org.jspecify.annotations.NullMarked;
