/** Logs commits, retries and spills for those who run the driver. Uses no other package of ours. */
@NullMarked
package dev.anabranch.storage.monitor;

import org.jspecify.annotations.NullMarked;
