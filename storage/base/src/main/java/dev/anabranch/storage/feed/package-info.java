/** The databases and brokers that rows are loaded from, and what plug-ins read of them. */
@NullMarked
package dev.anabranch.storage.feed;

import org.jspecify.annotations.NullMarked;
