package dev.anabranch.compiler.parse;

import org.jspecify.annotations.Nullable;

/** One statement of a script, and the catalog of its {@code IN} clause if it has one. */
public record Parsed(Syntax syntax, int parameterCount, @Nullable String catalog) {}
