package dev.anabranch.engine.function;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.Cancellation;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Interval;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.IntervalVectors;
import dev.anabranch.storage.vector.ValueText;
import dev.anabranch.storage.vector.Values;
import dev.anabranch.storage.vector.Vector;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One row's arguments as Java values, for functions that are rarely hot. */
public final class Row {
  private final Resolved call;
  private final EvaluationContext context;
  private Vector[] arguments = {};

  /** The texts of this batch's constant arguments, once they are asked for. */
  private @Nullable String[] constants = {};

  private int row;
  private @Nullable String preparedText;
  private String preparedOptions = "";
  private @Nullable Object prepared;

  public Row(Resolved call, EvaluationContext context) {
    this.call = call;
    this.context = context;
  }

  /** A kernel that calls {@code body} for each row whose result is not already null. */
  public Kernel kernel(Function<Row, @Nullable Object> body) {
    return (vectors, out) -> {
      arguments = vectors;
      constants = new String[vectors.length];
      for (row = 0; row < out.size(); row++) {
        if (row % 64 == 63) {
          Cancellation.current().check();
        }
        if (!out.isNull(row)) {
          store(body, out);
        }
      }
    };
  }

  private void store(Function<Row, @Nullable Object> body, Vector out) {
    try {
      Values.set(out, row, body.apply(this));
    } catch (ArithmeticException e) {
      throw (out.type().kind() == TypeKind.INTERVAL
              ? SqlState.DATETIME_OVERFLOW
              : SqlState.OVERFLOW)
          .error(e, "The result of %s is out of range.", call.name());
    } catch (DateTimeException e) {
      throw SqlState.DATETIME_OVERFLOW.error(
          e, "%s failed: %s.", call.name(), String.valueOf(e.getMessage()));
    }
  }

  public EvaluationContext context() {
    return context;
  }

  public int count() {
    return arguments.length;
  }

  public DataType type(int index) {
    return call.argumentTypes().get(index);
  }

  public DataType returnType() {
    return call.returnType();
  }

  public boolean isNull(int index) {
    return arguments[index].isNull(row);
  }

  public @Nullable Object value(int index) {
    return Values.get(arguments[index], row);
  }

  public <T> T value(int index, Class<T> javaClass) {
    return javaClass.cast(requireNonNull(value(index)));
  }

  /** An argument of any type in its text form, or null. */
  public @Nullable String text(int index) {
    return ValueText.of(arguments[index], row, context.zone());
  }

  public String string(int index) {
    if (arguments[index].encoding() != Vector.Encoding.CONSTANT) {
      return Values.getString(arguments[index].flat(), row);
    }
    String known = constants[index];
    if (known == null) {
      known = Values.getString(arguments[index].values(), 0);
      constants[index] = known;
    }
    return known;
  }

  /** An optional argument. */
  public String string(int index, String absent) {
    return index < count() ? string(index) : absent;
  }

  public Interval interval(int index) {
    return IntervalVectors.get(arguments[index].flat(), row);
  }

  /** An integer, or the number that a boolean, date or time is stored as. */
  public long integer(int index) {
    return arguments[index].flat().longs()[row];
  }

  /** An optional argument. */
  public long integer(int index, long absent) {
    return index < count() ? integer(index) : absent;
  }

  public double real(int index) {
    return arguments[index].flat().doubles()[row];
  }

  public BigDecimal decimal(int index) {
    return Values.getDecimal(arguments[index].flat(), row);
  }

  public byte[] bytes(int index) {
    return Values.getBytes(arguments[index].flat(), row);
  }

  /** A copy of a list, which the caller may change. */
  public List<@Nullable Object> list(int index) {
    return new ArrayList<>((List<?>) value(index, List.class));
  }

  /** A copy of a map, which the caller may change. */
  public Map<@Nullable Object, @Nullable Object> map(int index) {
    return new LinkedHashMap<>((Map<?, ?>) value(index, Map.class));
  }

  /** Compiles a pattern or format, and caches it while consecutive rows have the same text. */
  public <T> T prepared(String text, Class<T> javaClass, Function<String, T> compiler) {
    return prepared(text, "", javaClass, compiler);
  }

  /** The same, where the result also depends on some options. */
  public <T> T prepared(
      String text, String options, Class<T> javaClass, Function<String, T> compiler) {
    if (!text.equals(preparedText) || !options.equals(preparedOptions)) {
      prepared = compiler.apply(text);
    }
    preparedText = text;
    preparedOptions = options;
    return javaClass.cast(requireNonNull(prepared));
  }
}
