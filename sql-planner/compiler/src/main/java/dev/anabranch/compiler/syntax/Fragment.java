package dev.anabranch.compiler.syntax;

import dev.anabranch.compiler.syntax.parsed.ParsedExpression;

/** An expression with the text that it was parsed from, which is what gets stored. */
public record Fragment(ParsedExpression expression, String text) {}
