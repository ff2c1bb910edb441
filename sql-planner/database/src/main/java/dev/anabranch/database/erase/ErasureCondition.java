package dev.anabranch.database.erase;

import dev.anabranch.compiler.rewrite.Plans;
import dev.anabranch.compiler.syntax.Versioning;
import dev.anabranch.compiler.translate.PlanBuilder;
import dev.anabranch.compiler.validate.Relation;
import dev.anabranch.database.context.QueryContext;
import dev.anabranch.database.range.TableRange;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.engine.plan.Plan;
import dev.anabranch.engine.rowmerge.LocatedRows;
import dev.anabranch.storage.erasure.Fingerprints;
import dev.anabranch.storage.error.AnabranchException;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.type.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.types.Types.NestedField;

/** The statement's condition, which names columns as one version has them, and is put to all. */
final class ErasureCondition {
  private final Versioning.Erase syntax;
  private final VersionedTable named;
  private final QueryContext context;
  private final Set<String> texts = new HashSet<>();

  /** Fails if it does not suit the version that the statement names. */
  ErasureCondition(Versioning.Erase syntax, VersionedTable named, QueryContext context) {
    this.syntax = syntax;
    this.named = named;
    this.context = context;
    Plan plan;
    try {
      plan = over(new StoredVersion(named, named, context)).plan();
    } catch (AnabranchException e) {
      throw withoutValues(e);
    }
    if (Plans.contains(plan, Plans::hasVolatile)) {
      throw SqlState.NOT_SUPPORTED.error(
          "ERASE does not support a volatile condition, which would choose other rows on each branch.");
    }
    collectTexts(plan);
  }

  private void collectTexts(Plan plan) {
    Plan unused = plan.mapExpressions(this::collectTexts);
    plan.inputs().forEach(this::collectTexts);
  }

  private Expr collectTexts(Expr expression) {
    if (expression instanceof Expr.Literal literal && literal.value() instanceof String text) {
      texts.add(text);
    } else if (expression instanceof Expr.In in) {
      in.constants().stream()
          .filter(String.class::isInstance)
          .forEach(text -> texts.add((String) text));
    }
    expression.arguments().forEach(this::collectTexts);
    return expression;
  }

  /** Its text constants. They may name rows that were deleted long ago. */
  Set<String> texts() {
    return texts;
  }

  /** {@code salt} is for their hashes. */
  Fingerprints fingerprintsOf(RetainedVersions versions, String salt) {
    return new Fingerprinter(salt, named, over(new StoredVersion(named, named, context)), context)
        .take(versions, named);
  }

  /** {@code required} makes it an error if the version cannot be tested. */
  void apply(StoredVersion version, boolean required) {
    try {
      version.match(over(version), context);
    } catch (AnabranchException e) {
      TableRange.rethrowUnlessExpressionError(e);
      if (required) {
        throw withoutValues(e);
      }
      version.fail(e.state());
    }
  }

  /** Applications log errors, and one about data quotes a value. */
  private static AnabranchException withoutValues(AnabranchException e) {
    return e.state().code().startsWith("22")
        ? e.state()
            .error(
                "The condition of ERASE fails on a value, which this message leaves out. Nothing was changed. A SELECT with that condition shows more.")
        : e;
  }

  private LocatedRows over(StoredVersion version) {
    VersionedTable table = version.table();
    List<Field> fields = new ArrayList<>();
    for (NestedField column : table.schema().columns()) {
      fields.add(
          new Field(
              version.nameOf(column).orElse("#" + column.fieldId()),
              table.columns().get(fields.size()).type()));
    }
    TableSource rows =
        new TableSource(
            table.name(), table, table.contents(), table.schema(), fields, context.scanCache());
    TableEntry entry = named.entry();
    PlanBuilder scan =
        context
            .binder()
            .scan(
                new Relation.Table(
                    context.evaluation().catalog(),
                    entry.schema(),
                    entry.name(),
                    rows,
                    TableSource.HIDDEN_FIELDS.size(),
                    Set.of(),
                    Set.of(),
                    Set.of()),
                syntax.alias());
    List<Column> columns = scan.plan().columns();
    Expr test = scan.condition(syntax.where(), Exprs.TRUE);
    int width = fields.size();
    return new LocatedRows(
        new Plan.Filter(scan.plan(), test),
        columns.subList(0, width),
        columns.get(width),
        columns.get(width + 1));
  }
}
