/**
 * Arrow's IPC streams and files, read and written with no JVM flag. What comes from outside is
 * decoded from heap buffers, whose bounds the JVM checks.
 */
@NullMarked
package dev.anabranch.storage.arrow.ipc;

import org.jspecify.annotations.NullMarked;
