/** What statements return. It knows neither Calcite nor Iceberg. */
@NullMarked
package dev.anabranch.database.result;

import org.jspecify.annotations.NullMarked;
