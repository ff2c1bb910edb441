/** The statements about branches, tags and history. */
@NullMarked
package dev.anabranch.planner.statement.version;

import org.jspecify.annotations.NullMarked;
