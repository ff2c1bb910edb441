package dev.anabranch.database.statement.ddl;

import static java.util.stream.Collectors.joining;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.parse.StoredExpressions;
import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.compiler.syntax.Fragment;
import dev.anabranch.compiler.syntax.SequenceOptions;
import dev.anabranch.compiler.translate.Binder;
import dev.anabranch.compiler.validate.DeclaredType;
import dev.anabranch.compiler.validate.Target;
import dev.anabranch.database.constraint.TableRows;
import dev.anabranch.database.sequence.SequenceRules;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.engine.expression.Constants;
import dev.anabranch.engine.expression.Functions;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.engine.plan.Expr.Column;
import dev.anabranch.engine.plan.Exprs;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.ColumnSpec;
import dev.anabranch.storage.metadata.Constraint;
import dev.anabranch.storage.metadata.TableDefinition;
import dev.anabranch.storage.scan.TableSource;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.type.Subtype;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks the columns, constraints and transforms that DDL declares, and gives them their stored
 * form.
 */
final class Definitions {
  /** What the check of a domain calls its column. */
  static final String DOMAIN_VALUE = "VALUE";

  private static final Set<String> SIZED = Set.of("bucket", "truncate");
  private static final List<String> TRANSFORMS =
      List.of("year", "month", "day", "hour", "bucket", "truncate");

  private final StatementContext context;
  private final Revision revision;

  /** For a table at this revision. */
  Definitions(StatementContext context, Revision revision) {
    this.context = context;
    this.revision = revision;
  }

  ColumnSpec column(Ddl.Column column) {
    if (column.type() == null) {
      throw SqlState.SYNTAX_ERROR.error(
          "The column '%s' needs a type, such as INT or VARCHAR.", column.name());
    }
    ColumnSpec spec = column(column, binder().bindType(column.type()));
    return domainOf(column)
        .map(
            domain ->
                new ColumnSpec(
                    spec.name(),
                    spec.type(),
                    spec.required() || domain.notNull(),
                    spec.defaultSql() == null
                            && spec.identity() == null
                            && column.generated() == null
                        ? domain.defaultSql()
                        : spec.defaultSql(),
                    spec.identity(),
                    spec.comment()))
        .orElse(spec);
  }

  /** It finds types where the table is. */
  Binder binder() {
    return new Binder(context.names().at(revision), List.of());
  }

  private Optional<DeclaredType> domainOf(Ddl.Column column) {
    return Optional.ofNullable(column.type()).flatMap(binder()::domainOf);
  }

  /** Gives a new column the checks of its domain, if it has one. The caller checks the rows. */
  void addDomain(Ddl.Column column, VersionedTable table) {
    domainOf(column).ifPresent(domain -> addDomain(column.name(), domain, table));
  }

  static void addDomain(String column, DeclaredType domain, VersionedTable table) {
    int id = table.column(column).fieldId();
    table.alter().define(definition -> definition.withDomain(id, domain.key()));
    domain
        .checks()
        .forEach(
            (name, sql) ->
                table
                    .alter()
                    .addConstraint(
                        new Constraint.Check(
                            name(null, table, List.of(column), name),
                            List.of(id),
                            List.of(DOMAIN_VALUE),
                            sql)));
  }

  static boolean isOfDomain(Constraint rule, TableDefinition definition) {
    return rule instanceof Constraint.Check check
        && check.columnNames().equals(List.of(DOMAIN_VALUE))
        && definition.domains().containsKey(check.fieldIds().get(0));
  }

  /** The expression as it is to be stored. */
  Fragment standAlone(Fragment written, @Nullable VersionedTable table) {
    boolean qualifies =
        table != null
            && table.columns().stream()
                .noneMatch(column -> Names.same(column.name(), table.entry().name()));
    String sql =
        StoredExpressions.standAlone(
            written.text(),
            table != null && qualifies ? table.entry().name() : "",
            name ->
                context
                    .names()
                    .at(revision)
                    .type(name)
                    .map(
                        declared ->
                            declared.type().form() == Subtype.Form.ENUM
                                ? "VARCHAR"
                                : declared.type().toSql(Parser::quoteIfNeeded)));
    return sql.equals(written.text()) ? written : new Fragment(Parser.expression(sql), sql);
  }

  ColumnSpec column(Ddl.Column column, DataType type) {
    String name = columnName(topLevel(column.path()));
    SequenceOptions identity = column.identity();
    if (column.generated() != null && (identity != null || column.defaultValue() != null)) {
      throw SqlState.SYNTAX_ERROR.error(
          "The generated column '%s' can have no DEFAULT, and be no identity.", name);
    }
    if (identity != null && identity.get(SequenceOptions.Option.INCREMENT).orElse(1) == 0) {
      throw SqlState.INVALID_DEFINITION.error(
          "The identity column '%s' cannot have an INCREMENT of 0.", name);
    }
    if (identity != null && (!type.kind().isInteger() || column.defaultValue() != null)) {
      throw SqlState.INVALID_DEFINITION.error(
          "The identity column '%s' must be INT or BIGINT, and have no DEFAULT.", name);
    }
    return new ColumnSpec(
        name,
        type,
        column.notNull(),
        defaultSql(column.defaultValue(), name, type),
        identity == null ? null : SequenceRules.ofIdentity(identity, type.bits()),
        column.comment());
  }

  static String columnName(String name) {
    if (TableSource.HIDDEN_FIELDS.stream().anyMatch(hidden -> Names.same(hidden.name(), name))) {
      throw SqlState.INVALID_NAME.error(
          "'%s' is a hidden column of every table. Choose another name.", name);
    }
    return name;
  }

  static String topLevel(List<String> path) {
    if (path.size() > 1) {
      throw SqlState.NOT_SUPPORTED.error(
          "'%s' is a field of a struct, which is not supported here. Name a whole column.",
          String.join(".", path));
    }
    return path.get(0);
  }

  @Nullable String defaultSql(@Nullable Fragment written, String column, DataType type) {
    if (written == null) {
      return null;
    }
    Fragment value = standAlone(written, null);
    Expr bound =
        context
            .newBinder()
            .bindValue(value.expression(), new Target(column, type, () -> Exprs.nullOf(type)));
    if (Exprs.contains(bound, Functions::isStateful)) {
      return SequenceUses.qualified(value.text(), context.names().at(revision));
    }
    Constants.evaluate(bound, context.evaluation());
    return value.text();
  }

  /** As Iceberg spells it: {@code day}, {@code bucket[16]}. */
  static String transform(Ddl.Transform transform) {
    String name = Names.fold(transform.function()).replaceFirst("s$", "");
    if (!name.equals("identity") && !TRANSFORMS.contains(name)) {
      throw SqlState.UNKNOWN_FUNCTION.error(
          "There is no transform '%s'. There are: %s.",
          transform.function(), String.join(", ", TRANSFORMS));
    }
    if (SIZED.contains(name) != (transform.width() > 0)) {
      throw SqlState.INVALID_DEFINITION.error(
          SIZED.contains(name) ? "Write %s(n, column), with n above 0." : "Write %s(column).",
          name);
    }
    return SIZED.contains(name) ? name + "[" + transform.width() + "]" : name;
  }

  /** Adds the constraint. The caller checks the rows that the table already has. */
  void addConstraint(Ddl.Constraint declared, VersionedTable table) {
    table.alter().addConstraint(constraint(declared, table));
  }

  private Constraint constraint(Ddl.Constraint declared, VersionedTable table) {
    return declared.accept(
        new Ddl.Constraint.Visitor<Constraint>() {
          @Override
          public Constraint visit(Ddl.PrimaryKey key) {
            return new Constraint.PrimaryKey(
                name(key.name(), table, List.of(), "pkey"), fieldIds(table, key.columns()));
          }

          @Override
          public Constraint visit(Ddl.Unique key) {
            if (!key.nullsDistinct()) {
              List<Fragment> parts =
                  key.columns().stream()
                      .map(Parser::quoteIfNeeded)
                      .map(sql -> new Fragment(Parser.expression(sql), sql))
                      .toList();
              return index(
                  name(key.name(), table, key.columns(), "key"),
                  new Ddl.IndexKey(parts, null, true, false),
                  table);
            }
            return new Constraint.Unique(
                name(key.name(), table, key.columns(), "key"), fieldIds(table, key.columns()));
          }

          @Override
          public Constraint visit(Ddl.Check check) {
            List<Column> columns =
                table.columns().stream()
                    .map(field -> new Column(field.name(), field.type()))
                    .toList();
            Fragment written = standAlone(check.condition(), table);
            Expr condition = context.newBinder().bindCondition(written.expression(), columns);
            List<String> read = Exprs.columns(condition).stream().map(Column::name).toList();
            return new Constraint.Check(
                name(check.name(), table, read, "check"),
                fieldIds(table, read),
                read,
                written.text());
          }

          @Override
          public Constraint visit(Ddl.ForeignKey key) {
            return ForeignKeys.declare(key, table, revision, context);
          }
        });
  }

  /** The plainest constraint that is such an index. */
  Constraint index(String name, Ddl.IndexKey key, VersionedTable table) {
    List<Fragment> parts = key.parts().stream().map(part -> standAlone(part, table)).toList();
    List<String> plain =
        parts.stream().flatMap(part -> part.expression().asColumn().stream()).toList();
    List<Integer> indexed = fieldIds(table, plain.stream().distinct().toList());
    if (plain.size() == parts.size()
        && key.where() == null
        && (key.nullsDistinct() || !key.unique())) {
      return key.unique()
          ? new Constraint.Unique(name, indexed)
          : new Constraint.Index(name, indexed);
    }
    List<Column> columns = TableRows.newColumns(table);
    Binder binder = context.newBinder();
    List<Expr> bound =
        new ArrayList<>(
            parts.stream().map(part -> binder.bindExpression(part.expression(), columns)).toList());
    Fragment where = key.where() == null ? null : standAlone(key.where(), table);
    if (where != null) {
      bound.add(binder.bindCondition(where.expression(), columns));
    }
    if (bound.stream().anyMatch(ColumnValueRules::dependsOnMoreThanItsRow)) {
      throw SqlState.INVALID_GENERATION.error(
          "The index '%s' must depend on its rows alone, and not on the time, the time zone or the connection.",
          name);
    }
    List<String> read =
        bound.stream()
            .flatMap(part -> Exprs.columns(part).stream())
            .map(Column::name)
            .distinct()
            .toList();
    return new Constraint.Computed(
        name,
        fieldIds(table, read),
        read,
        parts.stream().map(Fragment::text).toList(),
        where == null ? null : where.text(),
        key.unique(),
        key.nullsDistinct(),
        indexed);
  }

  static List<Integer> fieldIds(VersionedTable table, List<String> columns) {
    List<Integer> ids = columns.stream().map(name -> table.column(name).fieldId()).toList();
    if (Set.copyOf(ids).size() < ids.size()) {
      throw SqlState.DUPLICATE_COLUMN.error(
          "The list (%s) names a column twice.", String.join(", ", columns));
    }
    return ids;
  }

  /** The given name, or one made as PostgreSQL makes them: {@code orders_total_check}. */
  static String name(
      @Nullable String given, VersionedTable table, List<String> columns, String suffix) {
    if (given != null) {
      return given;
    }
    String stem =
        table.entry().name()
            + columns.stream().map(column -> "_" + column).collect(joining())
            + "_"
            + suffix;
    String name = stem;
    for (int number = 1; table.definition().constraint(name).isPresent(); number++) {
      name = stem + number;
    }
    return name;
  }
}
