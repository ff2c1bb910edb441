/** Flyway's plug-in. Only Flyway loads these classes, through its service {@code Plugin}. */
@NullMarked
package dev.anabranch.migrations.flyway;

import org.jspecify.annotations.NullMarked;
