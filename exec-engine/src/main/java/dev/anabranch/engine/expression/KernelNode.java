package dev.anabranch.engine.expression;

import static java.util.Objects.requireNonNull;

import dev.anabranch.engine.function.Declaration;
import dev.anabranch.engine.function.Kernel;
import dev.anabranch.engine.function.Resolved;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a kernel over its arguments' values: once if all are constant, once for each entry if one is
 * a dictionary and the others are constant, and otherwise for each row.
 */
final class KernelNode extends Node {
  private static final int LARGEST_DICTIONARY = 1 << 17;

  private final Node[] inputs;
  private final Kernel kernel;
  private final boolean strict;
  private final boolean deterministic;
  private final Vector[] arguments;

  /** The constants and the dictionary for which the next three fields are cached. */
  private final @Nullable Vector[] lastValues;

  private @Nullable Vector results;
  private long rowsSeen;
  private boolean someEntryFails;

  private KernelNode(
      ActiveRows scope,
      DataType type,
      List<Expr> arguments,
      Kernel kernel,
      @Nullable Declaration of) {
    super(scope, type);
    this.inputs = scope.compileAll(arguments);
    this.kernel = kernel;
    this.strict = of == null || of.isStrict();
    this.deterministic = of == null || of.isDeterministic();
    this.arguments = new Vector[inputs.length];
    this.lastValues = new Vector[inputs.length];
  }

  /** For an operation that is no function of the registry, and is null where its argument is. */
  static Node strict(ActiveRows scope, Expr expression, Kernel kernel) {
    return new KernelNode(scope, expression.type(), expression.arguments(), kernel, null);
  }

  static Node call(ActiveRows scope, Expr.Call call) {
    Declaration declaration = Functions.declaration(call.function());
    List<Expr> arguments = Functions.convertArguments(declaration, call.arguments());
    List<DataType> types = Functions.types(arguments);
    Kernel kernel =
        declaration
            .choose(types)
            .kernel(new Resolved(declaration.name(), types, call.type()), scope.context());
    return new KernelNode(scope, call.type(), arguments, kernel, declaration);
  }

  @Override
  Vector compute(int size) {
    int varying = 0;
    Vector lastVarying = null;
    for (int i = 0; i < inputs.length; i++) {
      arguments[i] = inputs[i].get();
      if (arguments[i].encoding() != Vector.Encoding.CONSTANT) {
        varying++;
        lastVarying = arguments[i];
      }
    }
    if (deterministic && lastVarying == null) {
      forgetIfValuesChanged();
      results = results == null ? applyToValues(1) : results;
      out.setConstant(results, size);
      return out;
    } else if (deterministic && varying == 1 && applyByDictionary(requireNonNull(lastVarying))) {
      return out;
    }
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i].encoding() == Vector.Encoding.DICTIONARY) {
        arguments[i] = arguments[i].flat();
      }
    }
    apply(arguments, size, out);
    return out;
  }

  /**
   * Evaluates on the dictionary's entries, but only after seeing as many rows as it has entries.
   */
  private boolean applyByDictionary(Vector encoded) {
    if (encoded.encoding() != Vector.Encoding.DICTIONARY) {
      return false;
    }
    forgetIfValuesChanged();
    int entries = encoded.values().size();
    rowsSeen += encoded.size();
    if (results == null && !someEntryFails && entries <= Math.min(rowsSeen, LARGEST_DICTIONARY)) {
      try {
        results = applyToValues(entries);
      } catch (AnabranchException e) {
        // The failing entry may be unused. Go row by row, which fails only if a row uses it.
        someEntryFails = true;
      }
    }
    if (results != null) {
      int size = encoded.size();
      System.arraycopy(encoded.ids(), 0, out.setDictionary(results, size), 0, size);
    }
    return results != null;
  }

  private void forgetIfValuesChanged() {
    for (int i = 0; i < arguments.length; i++) {
      if (lastValues[i] != arguments[i].values()) {
        lastValues[i] = arguments[i].values();
        results = null;
        rowsSeen = 0;
        someEntryFails = false;
      }
    }
  }

  /** The results go in a new vector, because readers assume that a dictionary never changes. */
  private Vector applyToValues(int count) {
    Vector[] values = new Vector[arguments.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = arguments[i].values();
      if (arguments[i].encoding() == Vector.Encoding.CONSTANT && values[i].size() != count) {
        values[i] = new Vector(arguments[i].type());
        values[i].setConstant(arguments[i].values(), count);
      }
    }
    Vector result = new Vector(out.type());
    apply(values, count, result);
    return result;
  }

  private void apply(Vector[] values, int size, Vector result) {
    result.reset(size);
    for (int i = 0; strict && i < values.length; i++) {
      if (values[i].encoding() != Vector.Encoding.CONSTANT) {
        addNulls(values[i].nulls(), result);
      } else if (values[i].isNull(0)) {
        for (int row = 0; row < size; row++) {
          result.setNull(row);
        }
        return;
      }
    }
    kernel.apply(values, result);
  }

  private static void addNulls(boolean @Nullable [] nulls, Vector result) {
    int size = result.size();
    TypeKind.Layout layout = result.type().layout();
    if (nulls != null && (layout == TypeKind.Layout.LONG || layout == TypeKind.Layout.DOUBLE)) {
      boolean[] merged = result.writableNulls();
      for (int row = 0; row < size; row++) {
        merged[row] |= nulls[row];
      }
    } else if (nulls != null) {
      for (int row = 0; row < size; row++) {
        if (nulls[row]) {
          result.setNull(row);
        }
      }
    }
  }
}
