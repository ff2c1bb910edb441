/**
 * Plans scans of Iceberg tables: prunes their files, and combines the subpackages that read them,
 * apply deletes and estimate. It only reads.
 */
@NullMarked
package dev.anabranch.storage.scan;

import org.jspecify.annotations.NullMarked;
