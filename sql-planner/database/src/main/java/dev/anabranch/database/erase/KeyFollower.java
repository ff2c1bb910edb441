package dev.anabranch.database.erase;

import static java.util.Objects.requireNonNull;

import dev.anabranch.database.context.QueryContext;
import dev.anabranch.engine.expression.Constants;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.memory.MemoryBudget;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.TypeKind;
import dev.anabranch.storage.vector.Batch;
import dev.anabranch.storage.vector.ValueText;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.types.Types.NestedField;
import org.roaringbitmap.RoaringBitmap;

/**
 * Erases the other versions of each matching row: those with its primary key in the versions that
 * it descends from or leads to. Otherwise a merge would take the erasure for a change.
 *
 * <pre>
 *              base (1, old@x)           WHERE email = 'new@x' matches (1, new@x)
 *             /    \                     and (2, new@x), and takes key 1 from all three.
 *  (1, old@x)       (1, new@x)           (2, bob@x) stays: the base has no key 2, so the
 *  (2, bob@x)       (2, new@x)           branches gave that key to rows of their own.
 * </pre>
 */
final class KeyFollower {
  private static final long BYTES_PER_ENTRY = 128;
  private static final int MOST_LISTED_KEYS = 10_000;
  private static final Set<TypeKind> LISTED_KINDS =
      Set.of(TypeKind.INT, TypeKind.BIGINT, TypeKind.VARCHAR, TypeKind.UUID, TypeKind.DATE);

  private record Row(int key, String file, int position) {}

  private final RetainedVersions versions;
  private final QueryContext context;
  private final MemoryBudget.Reservation held;
  private long entries;

  /** Numbers the keys of matching rows. They are compared as text, since types may have changed. */
  private final Map<List<String>, Integer> keys = new HashMap<>();

  private KeyFollower(
      RetainedVersions versions, QueryContext context, MemoryBudget.Reservation held) {
    this.versions = versions;
    this.context = context;
    this.held = held;
  }

  static void follow(RetainedVersions versions, QueryContext context) {
    List<StoredVersion> all = versions.all();
    for (List<String> key : all.stream().map(KeyFollower::keyOf).distinct().toList()) {
      if (!key.isEmpty() && all.size() > 1) {
        try (MemoryBudget.Reservation held =
            context.memory().reservation("the keys of erased rows")) {
          new KeyFollower(versions, context, held).follow(key);
        }
      }
    }
  }

  private static String nameOf(NestedField column, StoredVersion version) {
    return Names.fold(version.nameOf(column).orElse(column.name()));
  }

  /** The names of its key's columns, in an order that all versions agree on. */
  private static List<String> keyOf(StoredVersion version) {
    VersionedTable table = version.table();
    return table.shape().key().stream()
        .map(id -> nameOf(table.schema().findField(id), version))
        .sorted()
        .toList();
  }

  private void follow(List<String> key) {
    Map<StoredVersion, RoaringBitmap> erased = new HashMap<>();
    for (StoredVersion version : versions.all()) {
      if (keyOf(version).equals(key)) {
        RoaringBitmap own = new RoaringBitmap();
        LocatedRows rows = version.erasedRows();
        StoredVersion.forEach(
            rows,
            rows.values(positionsOf(key, version)),
            context,
            (batch, row) ->
                own.add(
                    keys.computeIfAbsent(
                        textOf(batch, row),
                        first -> {
                          count();
                          return keys.size();
                        })));
        erased.put(version, own);
      }
    }
    if (keys.isEmpty()) {
      return;
    }
    Map<StoredVersion, List<Row>> holders = new HashMap<>();
    for (StoredVersion version : versions.all()) {
      // A version in which every key matched has no other row with one.
      boolean done =
          erased.getOrDefault(version, new RoaringBitmap()).getCardinality() == keys.size();
      holders.put(version, done ? List.of() : rowsWithKeys(key, version));
    }
    spread(erased, holders);
    holders.forEach(
        (version, rows) -> {
          RoaringBitmap gone = erased.getOrDefault(version, new RoaringBitmap());
          for (Row row : rows) {
            if (gone.contains(row.key())) {
              version.erase(row.file(), row.position());
            } else {
              version.keepWithErasedKey();
            }
          }
        });
  }

  private void spread(
      Map<StoredVersion, RoaringBitmap> erased, Map<StoredVersion, List<Row>> holders) {
    Map<StoredVersion, RoaringBitmap> present = new HashMap<>();
    holders.forEach(
        (version, rows) ->
            present.put(
                version, RoaringBitmap.bitmapOf(rows.stream().mapToInt(Row::key).toArray())));
    List<List<StoredVersion>> descents =
        versions.descents().stream().filter(erased.keySet()::containsAll).toList();
    for (boolean grown = true; grown; ) {
      grown = false;
      for (List<StoredVersion> pair : descents) {
        for (int side = 0; side < 2; side++) {
          RoaringBitmap own = requireNonNull(erased.get(pair.get(side)));
          RoaringBitmap more =
              RoaringBitmap.and(
                  requireNonNull(erased.get(pair.get(1 - side))),
                  requireNonNull(present.get(pair.get(side))));
          grown |= !own.contains(more);
          own.or(more);
        }
      }
    }
  }

  /** Those that are not erased yet. */
  private List<Row> rowsWithKeys(List<String> key, StoredVersion version) {
    List<Integer> positions = positionsOf(key, version);
    List<Row> found = new ArrayList<>();
    if (!positions.contains(-1)) {
      LocatedRows all = LocatedRows.of(version.source());
      List<Column> columns = all.values(positions);
      StoredVersion.forEach(
          all.in(new Plan.Filter(all.plan(), mayBeErased(columns.get(0)))),
          columns,
          context,
          (batch, row) -> {
            Integer number = keys.get(textOf(batch, row));
            if (number != null) {
              Row one =
                  new Row(
                      number,
                      StoredVersion.fileAt(batch, row),
                      StoredVersion.positionAt(batch, row));
              if (!version.erases(one.file(), one.position())) {
                count();
                found.add(one);
              }
            }
          });
    }
    return found;
  }

  /** Lets the scan use indexes and bounds. */
  private Expr mayBeErased(Column first) {
    if (keys.size() > MOST_LISTED_KEYS || !LISTED_KINDS.contains(first.type().kind())) {
      return Exprs.TRUE;
    }
    Set<Object> values = new HashSet<>();
    for (List<String> key : keys.keySet()) {
      Object value =
          first.type().kind() == TypeKind.VARCHAR
              ? key.get(0)
              : Constants.evaluate(
                  new Expr.Cast(
                      new Expr.Literal(key.get(0), DataType.VARCHAR),
                      first.type(),
                      Expr.Cast.Mode.TRY),
                  context.evaluation());
      if (value != null) {
        values.add(value);
      }
    }
    return values.isEmpty() ? Exprs.FALSE : new Expr.In(first, List.copyOf(values), false);
  }

  private static List<Integer> positionsOf(List<String> key, StoredVersion version) {
    List<String> names =
        version.table().schema().columns().stream().map(column -> nameOf(column, version)).toList();
    return key.stream().map(names::indexOf).toList();
  }

  private List<String> textOf(Batch batch, int row) {
    String[] texts = new String[batch.columns().length - TableSource.HIDDEN_FIELDS.size()];
    for (int i = 0; i < texts.length; i++) {
      texts[i] =
          ValueText.of(batch.column(i + TableSource.HIDDEN_FIELDS.size()), row, ZoneOffset.UTC);
    }
    return Arrays.asList(texts);
  }

  private void count() {
    if (++entries % 1024 == 0) {
      held.resize(entries * BYTES_PER_ENTRY);
    }
  }
}
