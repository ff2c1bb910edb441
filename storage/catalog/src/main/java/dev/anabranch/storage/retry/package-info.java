/**
 * The one retry loop of all commits, its back-off, and the locks by which a writer that keeps
 * losing holds the others back.
 */
@NullMarked
package dev.anabranch.storage.retry;

import org.jspecify.annotations.NullMarked;
