package dev.anabranch.prelink;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/** Call sites of every shape. Each gives a result that must not change when it is linked. */
@SuppressWarnings({
  "UnnecessaryLambda",
  "IdentityBinaryExpression",
  "SuperCallToObjectMethod",
  "ReturnValueIgnored",
  "UnnecessaryStringBuilder",
  "EqualsNull"
})
public final class Samples implements Supplier<List<Object>> {
  private record Every(
      boolean flag,
      byte tiny,
      char letter,
      short small,
      int whole,
      long large,
      float single,
      double real,
      String text,
      int[] array) {}

  private record Empty() {}

  private interface Greeter {
    private String name() {
      return "greeter";
    }

    default Supplier<String> greeting(long times) {
      return () -> name().repeat((int) times);
    }
  }

  private static final class Inner implements Greeter {
    private Inner() {}

    private Supplier<String> secretOf(Samples outer) {
      return outer::secret;
    }
  }

  private String secret() {
    return "secret";
  }

  private static Supplier<String> constant() {
    return () -> "constant";
  }

  @Override
  public List<Object> get() {
    List<Object> results = new ArrayList<>();
    captures(results, 1L << 40, 0.5, 'x');
    conversions(results);
    records(results);
    return results;
  }

  private void captures(List<Object> results, long large, double real, char letter) {
    Function<Integer, String> mixed =
        n -> String.valueOf(List.of(large, n, real, letter, secret()));
    results.add(mixed.apply(7));
    Supplier<Inner> constructor = Inner::new;
    results.add(constructor.get().secretOf(this).get());
    results.add(constructor.get().greeting(2).get());
    results.add(constant() == constant());
    Supplier<Boolean> inherited = () -> super.equals(this);
    results.add(inherited.get());
    Supplier<String> serializable = (Supplier<String> & Serializable) () -> "kept";
    results.add(serializable instanceof Serializable);
    IntFunction<long[]> array = long[]::new;
    results.add(Arrays.toString(array.apply(2)));
    Consumer<String> dropsItsResult = results::add;
    dropsItsResult.accept("added");
    LongConsumer dropsTwoSlots = Long::reverse;
    dropsTwoSlots.accept(1);
  }

  @SuppressWarnings("unchecked")
  private static void conversions(List<Object> results) {
    IntToLongFunction widens = Long::reverse;
    results.add(widens.applyAsLong(-2));
    Function<Integer, Long> unboxesAndWidens = Long::reverse;
    results.add(unboxesAndWidens.apply(-2));
    ToLongFunction<Character> fromCharacter = Long::reverse;
    results.add(fromCharacter.applyAsLong('\uffff'));
    ToDoubleFunction<String> widensItsResult = String::length;
    results.add(widensItsResult.applyAsDouble("four"));
    ToIntFunction<String> unboxesItsResult = Byte::valueOf;
    results.add(unboxesItsResult.applyAsInt("-3"));
    Supplier<Float> single = () -> 0.1f;
    DoubleSupplier unboxesAnObject = single::get;
    results.add(unboxesAnObject.getAsDouble());
    IntFunction<Object> boxes = List::of;
    results.add(boxes.apply(5));
    BiFunction<CharSequence, Integer, Object> unbound = CharSequence::charAt;
    results.add(unbound.apply("abc", 1));
    Function<String, Object> checked = String::valueOf;
    results.add(outcome(() -> ((Function<Object, Object>) (Object) checked).apply(1)));
    results.add(outcome(() -> unboxesAndWidens.apply(null)));
  }

  private static Object outcome(Supplier<Object> call) {
    try {
      return call.get();
    } catch (ClassCastException | NullPointerException e) {
      return e.getClass();
    }
  }

  private static void records(List<Object> results) {
    List<Object> values = new ArrayList<>(List.of(new Empty(), new Empty(), "other"));
    for (int changed = -2; changed < 9; changed++) {
      values.add(
          new Every(
              changed == 0,
              (byte) (changed == 1 ? -1 : 1),
              changed == 2 ? 'a' : 'b',
              (short) (changed == 3 ? -1 : 1),
              changed == 4 ? -1 : 1,
              changed == 5 ? 1L << 40 : 0,
              changed == 6 ? -0f : 0f,
              changed == 7 ? 1 : Double.NaN,
              changed == 8 ? null : new StringBuilder("text").toString(),
              null));
    }
    for (Object value : values) {
      results.add(value.hashCode());
      results.add(value.toString());
      results.add(value.equals(null));
      values.forEach(other -> results.add(value.equals(other)));
    }
  }
}
