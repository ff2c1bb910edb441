/** Result sets over streams of batches. It uses the database's results, and never its session. */
@NullMarked
package dev.anabranch.jdbc.result;

import org.jspecify.annotations.NullMarked;
