/** The log that operators can switch on. It touches nothing else. */
@NullMarked
package dev.anabranch.storage.monitor;

import org.jspecify.annotations.NullMarked;
