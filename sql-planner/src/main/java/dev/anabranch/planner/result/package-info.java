/** What statements return. It knows neither Calcite nor Iceberg. */
@NullMarked
package dev.anabranch.planner.result;

import org.jspecify.annotations.NullMarked;
