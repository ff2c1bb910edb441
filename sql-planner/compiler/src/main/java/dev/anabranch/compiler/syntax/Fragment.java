package dev.anabranch.compiler.syntax;

/** An expression with the text that it was parsed from, which is what gets stored. */
public record Fragment(ParsedExpression expression, String text) {}
