/** Result sets over streams of batches. Uses the planner's results, never its session. */
@NullMarked
package dev.anabranch.jdbc.result;

import org.jspecify.annotations.NullMarked;
