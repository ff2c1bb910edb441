package dev.anabranch.engine.function;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.type.DataType;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One form of a function: its signature, and what computes it. */
public final class Overload {
  private final Declaration owner;
  private final String text;
  private final Kernel.@Nullable Factory kernel;
  private final @Nullable Function<Resolved, Accumulator> accumulator;
  private @Nullable UnaryOperator<List<DataType>> argumentRule;
  private @Nullable Function<List<DataType>, DataType> returnRule;
  private volatile @Nullable Signature signature;

  Overload(
      Declaration owner,
      String text,
      Kernel.@Nullable Factory kernel,
      @Nullable Function<Resolved, Accumulator> accumulator) {
    this.owner = owner;
    this.text = text;
    this.kernel = kernel;
    this.accumulator = accumulator;
  }

  /** Such as {@code varchar, bigint? -> varchar}. */
  public String text() {
    return text;
  }

  public Kernel kernel(Resolved call, EvaluationContext context) {
    return owner
        .infinities()
        .around(
            requireNonNull(kernel, call.name()).create(call, context),
            signature().datedParameters(call.argumentTypes().size()),
            call.name());
  }

  public Accumulator accumulator(Resolved call) {
    return requireNonNull(accumulator, call.name()).apply(call);
  }

  void setArgumentRule(UnaryOperator<List<DataType>> rule) {
    argumentRule = rule;
  }

  void setReturnRule(Function<List<DataType>, DataType> rule) {
    returnRule = rule;
  }

  Signature signature() {
    Signature parsed = signature;
    if (parsed == null) {
      parsed = new Signature(text);
      signature = parsed;
    }
    return parsed;
  }

  Resolved resolve(String name, List<DataType> given, Signature.Match match) {
    List<DataType> types = argumentRule == null ? match.argumentTypes() : argumentRule.apply(given);
    return new Resolved(
        name, types, returnRule == null ? signature().returnType(match) : returnRule.apply(types));
  }
}
