/** SQL's types and columns as Iceberg stores them. */
@NullMarked
package dev.anabranch.storage.iceberg.type;

import org.jspecify.annotations.NullMarked;
