/**
 * Immutable descriptions of queries: what the planner builds and rewrites, and the engine runs.
 * Uses only types, errors and the interfaces of {@code source}.
 */
@NullMarked
package dev.anabranch.engine.plan;

import org.jspecify.annotations.NullMarked;
