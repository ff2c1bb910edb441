package dev.anabranch.storage.delta;

import dev.anabranch.storage.scan.manifest.LiveFile;
import org.jspecify.annotations.Nullable;

/**
 * A data file or segment that only one of two table versions has, or whose deletes differ between
 * them.
 *
 * @param from the file in the first version; null if it is not there
 * @param to the same for the second
 */
public record FileChange(String location, @Nullable LiveFile from, @Nullable LiveFile to) {}
