package dev.anabranch.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.source.FieldEstimate;
import dev.anabranch.storage.source.RowSource;
import dev.anabranch.storage.source.Scan;
import dev.anabranch.storage.source.ScanRequest;
import dev.anabranch.storage.type.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stands for a table in a plan that is kept. Each run gives the rows, so the plan holds on to no
 * state of the table. While the plan is being made, it has the rows of that moment.
 */
public final class SourceSlot implements RowSource {
  private final int index;
  private final String name;
  private final List<Field> fields;
  private @Nullable RowSource planned;
  private double plannedRows = Double.NaN;

  /** {@code index} is its place among the sources of a run. */
  public SourceSlot(int index, RowSource planned) {
    this.index = index;
    this.name = planned.name();
    this.fields = planned.fields();
    this.planned = planned;
  }

  public int index() {
    return index;
  }

  /** Hands the rows back, before the plan is kept. */
  public RowSource release() {
    RowSource rows = requireNonNull(planned);
    planned = null;
    return rows;
  }

  /** The size that planning went by; NaN if it did not ask. */
  public double plannedRows() {
    return plannedRows;
  }

  /** Its rows in a run that has these sources. */
  public RowSource in(List<RowSource> sources) {
    return planned != null ? planned : sources.get(index);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public double estimatedRows() {
    if (planned != null) {
      plannedRows = planned.estimatedRows();
    }
    return Double.isNaN(plannedRows) ? RowSource.super.estimatedRows() : plannedRows;
  }

  @Override
  public FieldEstimate estimate(int field) {
    return planned == null ? FieldEstimate.UNKNOWN : planned.estimate(field);
  }

  @Override
  public boolean locatesRows() {
    return planned != null && planned.locatesRows();
  }

  @Override
  public List<List<Integer>> uniqueKeys() {
    return planned == null ? List.of() : planned.uniqueKeys();
  }

  @Override
  public Scan scan(ScanRequest request) {
    if (planned == null) {
      throw SqlState.INTERNAL.error("The plan's table %s is bound to no rows.", name);
    }
    return planned.scan(request);
  }
}
