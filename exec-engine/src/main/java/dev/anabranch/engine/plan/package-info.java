/** Immutable descriptions of queries: what the planner builds and rewrites, and the engine runs. */
@NullMarked
package dev.anabranch.engine.plan;

import org.jspecify.annotations.NullMarked;
