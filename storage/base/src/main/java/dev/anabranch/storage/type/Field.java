package dev.anabranch.storage.type;

/** A named column, or a part of a nested type. */
public record Field(String name, DataType type) {}
