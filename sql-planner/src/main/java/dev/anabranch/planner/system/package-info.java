/** The catalog, its history and its files as rows. It only reads. */
@NullMarked
package dev.anabranch.planner.system;

import org.jspecify.annotations.NullMarked;
