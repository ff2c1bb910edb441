/** x */
@NullMarked
package dev.anabranch.storage.iceberg;

import org.jspecify.annotations.NullMarked;
