/** What the engine reads rows from and writes rows to, with no knowledge of files or plans. */
@NullMarked
package dev.anabranch.storage.source;

import org.jspecify.annotations.NullMarked;
