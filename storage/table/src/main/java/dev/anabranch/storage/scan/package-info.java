/** Plans and runs scans of Iceberg tables and of loose Parquet files. It only reads. */
@NullMarked
package dev.anabranch.storage.scan;

import org.jspecify.annotations.NullMarked;
