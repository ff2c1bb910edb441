package dev.anabranch.engine.function;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Functions on one topic: a section of the reference, and what is loaded together. */
public final class Family {
  private final String title;
  private final List<Declaration> declarations = new ArrayList<>();

  public Family(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  public List<Declaration> declarations() {
    return Collections.unmodifiableList(declarations);
  }

  /** Declares a function. {@code names} is its name and its aliases, separated by commas. */
  public Declaration scalar(String names, String doc) {
    return declare(names, Declaration.Kind.SCALAR, doc);
  }

  public Declaration aggregate(String names, String doc) {
    return declare(names, Declaration.Kind.AGGREGATE, doc);
  }

  public Declaration window(String names, String doc) {
    return declare(names, Declaration.Kind.WINDOW, doc);
  }

  private Declaration declare(String names, Declaration.Kind kind, String doc) {
    Declaration declaration = new Declaration(List.of(names.split(",", -1)), kind, doc);
    declarations.add(declaration);
    return declaration;
  }
}
