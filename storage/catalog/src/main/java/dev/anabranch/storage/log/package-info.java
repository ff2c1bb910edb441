/** The numbered log, which orders every change to a warehouse. Knows nothing of tables. */
@NullMarked
package dev.anabranch.storage.log;

import org.jspecify.annotations.NullMarked;
