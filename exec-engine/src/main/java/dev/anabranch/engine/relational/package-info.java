/** The operators that need no table of rows: filter, project, limit, union and their like. */
@NullMarked
package dev.anabranch.engine.relational;

import org.jspecify.annotations.NullMarked;
