package dev.anabranch.engine.function;

import dev.anabranch.storage.type.DataType;
import java.util.List;

/** A function's own name, the types its arguments must be cast to, and the type it returns. */
public record Resolved(String name, List<DataType> argumentTypes, DataType returnType) {}
