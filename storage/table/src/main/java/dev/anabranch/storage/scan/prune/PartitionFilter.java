package dev.anabranch.storage.scan.prune;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.type.IcebergTypes;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.source.Pruning.Compare;
import dev.anabranch.storage.source.Pruning.In;
import dev.anabranch.storage.source.Pruning.Operator;
import dev.anabranch.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Iceberg's inclusive projection: turns a filter on columns into one on partition values, which
 * every matching row's partition passes.
 */
public final class PartitionFilter {
  /** Beyond this, a timestamp's hour overflows the 32 bits of a partition value. */
  private static final long MAX_MICROS = 7_000_000_000_000_000_000L;

  private final PartitionSpec spec;
  private final Schema schema;
  private final DataType[] resultTypes;
  private final RangeFilter filter;

  public PartitionFilter(RangeFilter onColumns, Schema schema, PartitionSpec spec) {
    this.spec = spec;
    this.schema = schema;
    this.resultTypes = new DataType[spec.fields().size()];
    this.filter = new RangeFilter(RangeFilter.mapLeaves(onColumns.condition(), this::project));
  }

  public boolean mayMatch(ManifestFile manifest) {
    List<ManifestFile.PartitionFieldSummary> summaries = manifest.partitions();
    boolean known = summaries != null && summaries.size() == resultTypes.length;
    return filter.mayMatch(
        field ->
            known ? ValueRange.of(summaries.get(field), resultTypes[field]) : ValueRange.UNKNOWN);
  }

  public boolean mayMatch(StructLike partition) {
    return filter.mayMatch(
        field -> {
          Object value = partition.get(field, Object.class);
          return ValueRange.exactly(value == null ? null : BoundValues.ofIceberg(value));
        });
  }

  private Pruning project(Pruning leaf) {
    int column = RangeFilter.fieldOf(leaf);
    List<Pruning> implied = new ArrayList<>();
    for (int position = 0; position < resultTypes.length; position++) {
      PartitionField field = spec.fields().get(position);
      // The spec's own transform may be tied to a narrower or wider type than this schema has.
      Transform<?, ?> transform = Transforms.fromString(field.transform().toString());
      NestedField source = column < schema.columns().size() ? schema.columns().get(column) : null;
      if (source != null
          && source.fieldId() == field.sourceId()
          && !transform.isVoid()
          && !(transform instanceof UnknownTransform)) {
        resultTypes[position] = IcebergTypes.toSql(transform.getResultType(source.type()));
        implied.add(new Projector(position, transform, source.type()).project(leaf));
      }
    }
    return new Pruning.And(implied);
  }

  private static final class Projector {
    private final int position;
    private final Transform<?, ?> transform;
    private final DataType type;
    private final Function<Object, ?> function;
    private final boolean temporal;

    @SuppressWarnings("unchecked") // Keys.toIceberg gives the class that the type calls for.
    Projector(int position, Transform<?, ?> transform, Type source) {
      this.position = position;
      this.transform = transform;
      this.type = IcebergTypes.toSql(source);
      this.function = ((Transform<Object, ?>) transform).bind(source);
      this.temporal = transform.preservesOrder() && type.kind().hasDate();
    }

    Pruning project(Pruning leaf) {
      if (leaf instanceof Compare compare) {
        return transform.isIdentity()
            ? new Compare(position, compare.operator(), compare.value())
            : compare(compare.operator(), compare.value());
      } else if (leaf instanceof In in) {
        return transform.isIdentity() ? new In(position, in.values()) : oneOf(in.values());
      }
      return leaf instanceof Pruning.IsNull
          ? new Pruning.IsNull(position)
          : new Pruning.IsNotNull(position);
    }

    private Pruning oneOf(List<Object> keys) {
      List<Object> results = new ArrayList<>();
      for (Object key : keys) {
        if (overflows(key)) {
          return Pruning.KEEP_ALL;
        }
        Object result = apply(key);
        results.add(result);
        if (temporal) {
          results.add(highest(result));
        }
      }
      return RangeFilter.sortedIn(position, results, result -> result);
    }

    private Pruning compare(Operator operator, Object key) {
      if (operator == Operator.EQUAL) {
        return oneOf(List.of(key));
      }
      if (operator == Operator.NOT_EQUAL || !transform.preservesOrder()) {
        return Pruning.KEEP_ALL;
      }
      Object bound = inclusive(operator, key);
      if (overflows(bound)) {
        return Pruning.KEEP_ALL;
      }
      return switch (operator) {
        case STARTS_WITH -> new Compare(position, operator, apply(bound));
        case LESS, LESS_OR_EQUAL ->
            orWrapped(new Compare(position, Operator.LESS_OR_EQUAL, highest(apply(bound))));
        case GREATER, GREATER_OR_EQUAL ->
            new Compare(position, Operator.GREATER_OR_EQUAL, apply(bound));
        default -> throw SqlState.unexpected(operator);
      };
    }

    /**
     * Turns a strict comparison into an inclusive one, so that "before February" prunes February.
     */
    private Object inclusive(Operator operator, Object key) {

      if (key instanceof Long number) {
        if (operator == Operator.LESS && number > type.kind().minLong()) {
          return number - 1;
        }
        if (operator == Operator.GREATER && number < type.kind().maxLong()) {
          return number + 1;
        }
      }
      return key;
    }

    /** Early writers rounded times before 1970 towards zero. */
    private Object highest(Object result) {
      return temporal && (Long) result < 0 ? (Object) ((Long) result + 1) : result;
    }

    /** Truncating one of the lowest integers wraps around to one of the highest. */
    private Pruning orWrapped(Pruning below) {
      if (!type.kind().isInteger()) {
        return below;
      }
      long lowest = type.kind().minLong();
      return new Pruning.Or(List.of(below, new Compare(position, Operator.EQUAL, apply(lowest))));
    }

    private boolean overflows(Object key) {
      if (!transform.preservesOrder() || !(key instanceof Long number)) {
        return false;
      }
      return temporal ? number > MAX_MICROS || number < -MAX_MICROS : (Long) apply(key) > number;
    }

    private Object apply(Object key) {
      return BoundValues.ofIceberg(function.apply(BoundValues.toIceberg(type, key)));
    }
  }
}
