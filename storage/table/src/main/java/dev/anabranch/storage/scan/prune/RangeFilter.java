package dev.anabranch.storage.scan.prune;

import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.Pruning.And;
import dev.anabranch.storage.source.Pruning.Compare;
import dev.anabranch.storage.source.Pruning.In;
import dev.anabranch.storage.source.Pruning.IsNotNull;
import dev.anabranch.storage.source.Pruning.IsNull;
import dev.anabranch.storage.source.Pruning.Or;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Tests a condition against what is known of each field.
 *
 * @param condition its values are {@link BoundValues keys}, and its lists are sorted
 */
public record RangeFilter(Pruning condition) {
  public static final RangeFilter KEEP_ALL = new RangeFilter(Pruning.KEEP_ALL);

  /** Testing more than this many against each file and page would cost more than it saves. */
  private static final int MAX_ALTERNATIVES = 1024;

  public static RangeFilter of(Pruning pruning, List<Field> fields) {
    return of(pruning, field -> fields.get(field).type());
  }

  public static RangeFilter of(Pruning pruning, IntFunction<DataType> types) {
    return new RangeFilter(mapLeaves(pruning, leaf -> withKeys(leaf, types.apply(fieldOf(leaf)))));
  }

  /** The keys that a field must be among; null if the condition has no such list. */
  public @Nullable List<Object> listOf(int field) {
    if (condition instanceof And and) {
      for (Pruning part : and.parts()) {
        List<Object> keys = new RangeFilter(part).listOf(field);
        if (keys != null) {
          return keys;
        }
      }
    }
    return condition instanceof In in && in.field() == field ? in.values() : null;
  }

  /** A weaker filter, in which each condition that {@code wanted} rejects is replaced by true. */
  public RangeFilter keeping(BiPredicate<Integer, Pruning> wanted) {
    return new RangeFilter(
        mapLeaves(condition, leaf -> wanted.test(fieldOf(leaf), leaf) ? leaf : Pruning.KEEP_ALL));
  }

  private static Pruning withKeys(Pruning leaf, DataType type) {
    if (type.kind().isNested()) {
      return Pruning.KEEP_ALL;
    } else if (leaf instanceof Compare compare) {
      return new Compare(
          compare.field(), compare.operator(), BoundValues.ofJava(type, compare.value()));
    } else if (leaf instanceof In in) {
      return sortedIn(in.field(), in.values(), value -> BoundValues.ofJava(type, value));
    }
    return leaf;
  }

  static In sortedIn(int field, List<Object> values, UnaryOperator<Object> toKey) {
    return new In(field, values.stream().map(toKey).sorted(BoundValues::compare).toList());
  }

  static Pruning mapLeaves(Pruning pruning, UnaryOperator<Pruning> rewrite) {
    if (pruning instanceof And and) {
      return new And(and.parts().stream().map(part -> mapLeaves(part, rewrite)).toList());
    } else if (pruning instanceof Or or) {
      return or.parts().size() > MAX_ALTERNATIVES
          ? Pruning.KEEP_ALL
          : new Or(or.parts().stream().map(part -> mapLeaves(part, rewrite)).toList());
    }
    return rewrite.apply(pruning);
  }

  static int fieldOf(Pruning leaf) {
    if (leaf instanceof Compare compare) {
      return compare.field();
    } else if (leaf instanceof In in) {
      return in.field();
    }
    return leaf instanceof IsNull isNull ? isNull.field() : ((IsNotNull) leaf).field();
  }

  /** The fields that the condition tests. */
  public List<Integer> fields() {
    return leaves().stream().map(RangeFilter::fieldOf).distinct().toList();
  }

  /** Whether it has a list of values, which may be far apart. */
  public boolean hasList() {
    return leaves().stream().anyMatch(In.class::isInstance);
  }

  private List<Pruning> leaves() {
    List<Pruning> leaves = new ArrayList<>();
    mapLeaves(
        condition,
        leaf -> {
          leaves.add(leaf);
          return leaf;
        });
    return leaves;
  }

  /** False only if no row within these ranges can meet the condition. */
  public boolean mayMatch(IntFunction<ValueRange> ranges) {
    return mayMatch(condition, ranges);
  }

  private static boolean mayMatch(Pruning pruning, IntFunction<ValueRange> ranges) {
    if (pruning instanceof And and) {
      return and.parts().stream().allMatch(part -> mayMatch(part, ranges));
    } else if (pruning instanceof Or or) {
      return or.parts().stream().anyMatch(part -> mayMatch(part, ranges));
    }
    ValueRange range = ranges.apply(fieldOf(pruning));
    if (pruning instanceof IsNull) {
      return range.mayHaveNull();
    }
    return (range.mayHaveValue() && valueMayMatch(pruning, range))
        || (range.mayHaveNaN() && valueMayMatch(pruning, ValueRange.NAN));
  }

  private static boolean valueMayMatch(Pruning leaf, ValueRange range) {
    if (leaf instanceof Compare compare) {
      return mayCompare(compare, range);
    } else if (leaf instanceof In in) {
      int found =
          range.min() == null
              ? 0
              : Collections.binarySearch(in.values(), range.min(), BoundValues::compare);
      int first = found < 0 ? -found - 1 : found;
      return first < in.values().size()
          && (range.max() == null || BoundValues.compare(in.values().get(first), range.max()) <= 0);
    }
    return true;
  }

  private static boolean mayCompare(Compare compare, ValueRange range) {
    Object value = compare.value();
    int low = range.min() == null ? -1 : BoundValues.compare(range.min(), value);
    int high = range.max() == null ? 1 : BoundValues.compare(range.max(), value);
    return switch (compare.operator()) {
      case EQUAL -> low <= 0 && high >= 0;
      case NOT_EQUAL -> low != 0 || high != 0;
      case LESS -> low < 0;
      case LESS_OR_EQUAL -> low <= 0;
      case GREATER -> high > 0;
      case GREATER_OR_EQUAL -> high >= 0;
      case STARTS_WITH ->
          high >= 0
              && (low <= 0
                  || (range.min() instanceof byte[] min && startsWith(min, (byte[]) value)));
    };
  }

  private static boolean startsWith(byte[] text, byte[] prefix) {
    return text.length >= prefix.length
        && Arrays.equals(text, 0, prefix.length, prefix, 0, prefix.length);
  }
}
