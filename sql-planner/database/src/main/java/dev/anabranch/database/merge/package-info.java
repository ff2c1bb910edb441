/**
 * The one merge of two catalog states, and the statements and rules built on it. Rows are compared
 * by the engine's plans.
 */
@NullMarked
package dev.anabranch.database.merge;

import org.jspecify.annotations.NullMarked;
