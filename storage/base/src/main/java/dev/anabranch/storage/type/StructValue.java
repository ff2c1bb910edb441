package dev.anabranch.storage.type;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A struct given as a parameter, where no type says that its list of fields is not an array. */
public record StructValue(List<? extends @Nullable Object> fields) {}
