package dev.anabranch.storage.type;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A struct given as a parameter. Without a declared type, a plain list would mean an array. */
public record StructValue(List<? extends @Nullable Object> fields) {}
