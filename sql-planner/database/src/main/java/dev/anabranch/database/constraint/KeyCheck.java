package dev.anabranch.database.constraint;

import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.plan.AggregateCall;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.source.BatchSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Field;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.BatchStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Checks a unique key for duplicates. It runs after the write, so one statement may swap two rows'
 * keys. The new keys are looked up in the table's indexes, and only a great many take a query.
 */
public final class KeyCheck {
  /** Up to this many new rows are worth keeping in memory, so that they need not be read back. */
  public static final int MAX_LISTED_KEYS = 2048;

  /** More new keys than this are checked by a semi-join, which runs in parallel and can spill. */
  private static final int MAX_PROBED_KEYS = 1 << 16;

  /** A key is held as a vector's row, as a Java value, and by the look-up. */
  private static final int COPIES_OF_A_KEY = 6;

  private final UniqueKey key;
  private final VersionedTable table;
  private final QueryContext context;
  private final TableSource source;
  private final List<Field> fields;

  public KeyCheck(UniqueKey key, VersionedTable table, QueryContext context) {
    this.key = key;
    this.table = table;
    this.context = context;
    this.source = TableRows.source(table, context);
    this.fields = key.of(source.fields());
  }

  /** Fails if a key of these rows, which are already written, is in the table twice. */
  public void verify(Plan arrived) {
    findDuplicate(arrived).ifPresent(this::fail);
  }

  void verifyTable() {
    Plan.Scan stored = scanOfKey();
    duplicateIn(stored, stored.columns()).ifPresent(this::fail);
  }

  private void fail(String duplicate) {
    throw SqlState.DUPLICATE_KEY.error(
        "The key %s would be in %s twice, against its %s '%s'.",
        duplicate, table.name(), key.primary() ? "primary key" : "unique key", key.name());
  }

  /** Describes a key of these rows that the table holds more than once. */
  public Optional<String> findDuplicate(Plan arrived) {
    if (fields.stream().noneMatch(field -> field.type().kind().isNested())) {
      NewKeys keys = new NewKeys(key.positions(), fields);
      try (MemoryBudget.Reservation memory = context.memory().reservation("checking a key")) {
        if (collect(arrived, keys, memory)) {
          return keys.findRepeated(source, context.memory(), context.evaluation().cancellation())
              .map(repeated -> describe(scanOfKey().columns(), repeated));
        }
      }
    }
    Plan.Scan stored = scanOfKey();
    List<Expr> equal = new ArrayList<>();
    key.of(arrived.columns())
        .forEach(column -> equal.add(Exprs.test("=", stored.columns().get(equal.size()), column)));
    return duplicateIn(
        Plan.Join.of(Plan.JoinKind.SEMI, stored, arrived, Exprs.and(equal)), stored.columns());
  }

  /** False if the rows are too many. */
  private boolean collect(Plan arrived, NewKeys keys, MemoryBudget.Reservation memory) {
    if (arrived instanceof Plan.Scan scan && scan.source() instanceof BatchSource rows) {
      List<Integer> wanted = key.of(scan.fields());
      for (Batch batch : rows.batches()) {
        keys.add(batch, wanted);
      }
      return true;
    }
    if (arrived instanceof Plan.Scan scan && scan.source().estimatedRows() > MAX_PROBED_KEYS) {
      return false;
    }
    List<Integer> all = IntStream.range(0, fields.size()).boxed().toList();
    try (BatchStream batches = context.run(Plan.Project.keep(arrived, key.of(arrived.columns())))) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        keys.add(batch, all);
        if (keys.size() > MAX_PROBED_KEYS
            || !memory.tryResize(
                COPIES_OF_A_KEY * keys.retainedBytes(), MemoryBudget.Need.OPTIONAL)) {
          return false;
        }
      }
    }
    return true;
  }

  private Plan.Scan scanOfKey() {
    List<Column> columns =
        fields.stream().map(field -> new Column(field.name(), field.type())).toList();
    return new Plan.Scan(source, key.positions(), columns);
  }

  private Optional<String> duplicateIn(Plan candidates, List<Column> storedKey) {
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
    try (BatchStream batches = context.run(new Plan.Limit(repeated, bigint(0), bigint(1)))) {
      return Optional.ofNullable(batches.next()).map(batch -> describe(storedKey, batch));
    }
  }

  private String describe(List<Column> columns, Batch firstRow) {
    return TableRows.describe(columns, firstRow.columns(), 0, context.evaluation());
  }

  private static Expr bigint(long value) {
    return new Expr.Literal(value, DataType.BIGINT);
  }
}
