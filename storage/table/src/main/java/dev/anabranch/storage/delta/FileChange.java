package dev.anabranch.storage.delta;

import dev.anabranch.storage.scan.manifest.LiveFile;
import org.jspecify.annotations.Nullable;

/**
 * A data file that only one of two states has, or that has other delete files in each.
 *
 * @param from the file as the first state describes it, if it has it
 * @param to the same for the second
 */
public record FileChange(String location, @Nullable LiveFile from, @Nullable LiveFile to) {}
