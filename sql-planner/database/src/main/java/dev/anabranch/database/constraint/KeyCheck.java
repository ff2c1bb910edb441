package dev.anabranch.database.constraint;

import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.source.Pruning;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import dev.anabranch.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Checks a unique key for duplicates. It runs after the write, so one statement may swap two rows'
 * keys. It reads only the files that could hold one of the new keys.
 */
public final class KeyCheck {
  /**
   * Up to this many new keys prune files as an {@code IN} list. More are checked by a semi-join.
   */
  public static final int MAX_LISTED_KEYS = 2048;

  private final UniqueKey key;
  private final VersionedTable table;
  private final QueryContext context;
  private final TableSource source;
  private final Plan.Scan stored;
  private final List<Column> storedKey;

  public KeyCheck(UniqueKey key, VersionedTable table, QueryContext context) {
    this.key = key;
    this.table = table;
    this.context = context;
    this.source = TableRows.source(table, context);
    this.storedKey = key.of(TableRows.newColumns(table));
    this.stored = new Plan.Scan(source, key.positions(), storedKey);
  }

  /** Fails if a key of these rows, which are already written, is in the table twice. */
  public void verify(Plan arrived) {
    findDuplicate(arrived).ifPresent(this::fail);
  }

  void verifyTable() {
    duplicateIn(stored).ifPresent(this::fail);
  }

  private void fail(String duplicate) {
    throw SqlState.DUPLICATE_KEY.error(
        "The key %s would be in %s twice, against its %s '%s'.",
        duplicate, table.name(), key.primary() ? "primary key" : "unique key", key.name());
  }

  /** Describes a key of these rows that the table holds more than once. */
  public Optional<String> findDuplicate(Plan arrived) {
    List<List<@Nullable Object>> keys = firstKeys(arrived);
    if (keys.size() > MAX_LISTED_KEYS) {
      List<Expr> equal = new ArrayList<>();
      key.of(arrived.columns())
          .forEach(column -> equal.add(Exprs.test("=", storedKey.get(equal.size()), column)));
      return duplicateIn(Plan.Join.of(Plan.JoinKind.SEMI, stored, arrived, Exprs.and(equal)));
    }
    keys.removeIf(values -> values.stream().anyMatch(Objects::isNull));
    if (keys.isEmpty()) {
      return Optional.empty();
    }
    List<Expr> conditions = new ArrayList<>();
    List<Pruning> prunings = new ArrayList<>();
    for (Column column : storedKey) {
      int part = conditions.size();
      List<Object> values =
          keys.stream().map(row -> Objects.requireNonNull(row.get(part))).distinct().toList();
      conditions.add(new Expr.In(column, values, false));
      if (!column.type().kind().isNested()) {
        prunings.add(new Pruning.In(key.positions().get(part), values));
      }
    }
    long candidates =
        source.files(new Pruning.And(prunings)).stream()
            .mapToLong(file -> file.file().recordCount())
            .sum();
    return candidates + source.tail().size().added() < 2
        ? Optional.empty()
        : duplicateIn(new Plan.Filter(stored, Exprs.and(conditions)));
  }

  /** The rows' keys, stopping at one more than {@link #MAX_LISTED_KEYS}. */
  private List<List<@Nullable Object>> firstKeys(Plan arrived) {
    List<Column> wanted = key.of(arrived.columns());
    List<List<@Nullable Object>> keys = new ArrayList<>();
    try (BatchStream batches =
        arrived instanceof Plan.Scan scan && scan.source() instanceof BatchSource memory
            ? BatchStream.of(memory.batches().stream().map(batch -> keyOf(scan, batch)).toList())
            : context.run(limit(Plan.Project.keep(arrived, wanted), MAX_LISTED_KEYS + 1))) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        for (int row = 0; row < batch.size() && keys.size() <= MAX_LISTED_KEYS; row++) {
          keys.add(batch.row(row));
        }
      }
    }
    return keys;
  }

  private Batch keyOf(Plan.Scan scan, Batch batch) {
    return new Batch(
        key.of(scan.fields()).stream().map(batch::column).toArray(Vector[]::new), batch.size());
  }

  private Optional<String> duplicateIn(Plan candidates) {
    Column count = new Column("count", DataType.BIGINT);
    Expr complete =
        Exprs.and(storedKey.stream().map(column -> Exprs.test("is not null", column)).toList());
    Plan repeated =
        new Plan.Filter(
            new Plan.Aggregate(
                new Plan.Filter(candidates, complete),
                storedKey,
                List.of(AggregateCall.of(count, "count"))),
            Exprs.test(">", count, bigint(1)));
    try (BatchStream batches = context.run(limit(repeated, 1))) {
      return Optional.ofNullable(batches.next())
          .map(batch -> TableRows.describe(storedKey, batch.columns(), 0, context.evaluation()));
    }
  }

  private static Plan limit(Plan plan, long count) {
    return new Plan.Limit(plan, bigint(0), bigint(count));
  }

  private static Expr bigint(long value) {
    return new Expr.Literal(value, DataType.BIGINT);
  }
}
