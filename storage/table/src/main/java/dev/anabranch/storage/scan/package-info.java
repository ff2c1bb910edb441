/** Plans scans of Iceberg tables, and puts the packages below together. It only reads. */
@NullMarked
package dev.anabranch.storage.scan;

import org.jspecify.annotations.NullMarked;
