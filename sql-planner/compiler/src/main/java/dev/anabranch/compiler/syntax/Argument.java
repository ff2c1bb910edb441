package dev.anabranch.compiler.syntax;

/** A name, hash, time or message in a statement: written out, or a {@code ?}. */
public sealed interface Argument {
  record Text(String text) implements Argument {}

  /** Counted from 0 within its statement, along with the parameters of expressions. */
  record Parameter(int index) implements Argument {}
}
