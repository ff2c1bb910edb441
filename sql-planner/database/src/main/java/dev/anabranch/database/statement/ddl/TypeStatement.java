package dev.anabranch.database.statement.ddl;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.anabranch.compiler.parse.Parser;
import dev.anabranch.compiler.syntax.Alteration;
import dev.anabranch.compiler.syntax.Ddl;
import dev.anabranch.compiler.syntax.Fragment;
import dev.anabranch.compiler.syntax.TableName;
import dev.anabranch.compiler.syntax.TypeDdl;
import dev.anabranch.compiler.validate.DeclaredType;
import dev.anabranch.database.modify.WritePlans;
import dev.anabranch.database.resolve.ResolvedName;
import dev.anabranch.database.result.Result;
import dev.anabranch.database.statement.Statement;
import dev.anabranch.database.statement.StatementContext;
import dev.anabranch.database.system.DdlWriter;
import dev.anabranch.database.transaction.Revision;
import dev.anabranch.database.type.DeclaredTypes;
import dev.anabranch.engine.plan.Expr;
import dev.anabranch.storage.commit.CatalogState;
import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.iceberg.VersionedTable;
import dev.anabranch.storage.iceberg.type.ColumnSpec;
import dev.anabranch.storage.metadata.TableEntry;
import dev.anabranch.storage.metadata.TypeEntry;
import dev.anabranch.storage.type.DataType;
import dev.anabranch.storage.type.Names;
import dev.anabranch.storage.write.Rewrites;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Creates, changes and drops enums and domains. */
public record TypeStatement(TypeDdl syntax) implements Statement<StatementContext> {
  @Override
  public Result run(StatementContext context) {
    return syntax.accept(new Execution(context));
  }

  /** Fails if a column still has the type. */
  static CatalogState without(TypeEntry type, CatalogState state) {
    state.entries(TableEntry.class).stream()
        .filter(table -> !DeclaredTypes.fieldsOf(type, table).isEmpty())
        .findFirst()
        .ifPresent(
            user -> {
              throw SqlState.DEPENDENT_OBJECTS.error(
                  "%s still uses the %s %s. Drop it or its column, or give the column another type.",
                  user.displayName(), type.noun(), type.displayName());
            });
    return state.without(type);
  }

  private record Execution(StatementContext context) implements TypeDdl.Visitor<Result> {
    private ResolvedName freePlace(TableName name) {
      ResolvedName place = context.creatable(name, false);
      if (!place.revision().isVersioned()) {
        throw SqlState.NOT_SUPPORTED.error("Types are supported only in the warehouse.");
      } else if (place
          .state()
          .entry(TypeEntry.keyOf(place.requireSchema(), place.name()))
          .isPresent()) {
        throw SqlState.DUPLICATE_OBJECT.error(
            "The type %s already exists on %s.", place, place.revision());
      }
      return place;
    }

    private TypeEntry require(TableName name) {
      return context
          .names()
          .findType(name)
          .orElseThrow(
              () -> SqlState.UNKNOWN_OBJECT.error("There is no enum or domain '%s'.", name));
    }

    private Revision branchOf(TableName name) {
      return context.writable(name).revision();
    }

    private Result write(Revision branch, CatalogState state, String verb, TypeEntry type) {
      context
          .transaction()
          .write(
              branch,
              state,
              verb + " " + type.noun().toUpperCase(Locale.ROOT) + " " + type.displayName());
      return Result.count(0);
    }

    private static TypeEntry withLabels(String schema, String name, List<String> labels) {
      if (Set.copyOf(labels).size() < labels.size()) {
        throw SqlState.DUPLICATE_OBJECT.error(
            "The enum %s.%s would have one label twice.", schema, name);
      }
      return TypeEntry.ofEnum(schema, name, labels);
    }

    private static int positionOf(String label, TypeEntry type) {
      if (!type.labels().contains(label)) {
        throw SqlState.INVALID_ARGUMENT.error(
            "'%s' is not a label of %s.", label, type.displayName());
      }
      return type.labels().indexOf(label);
    }

    @Override
    public Result visit(TypeDdl.CreateEnum create) {
      ResolvedName place = freePlace(create.name());
      TypeEntry type = withLabels(place.requireSchema(), place.name(), create.labels());
      return write(place.revision(), place.state().with(type), "CREATE", type);
    }

    @Override
    public Result visit(TypeDdl.CreateDomain create) {
      ResolvedName place = freePlace(create.name());
      Definitions definitions = new Definitions(context, place.revision());
      ColumnSpec base = definitions.column(create.base());
      if (base.identity() != null
          || create.base().generated() != null
          || !create.constraints().stream().allMatch(Ddl.Check.class::isInstance)) {
        throw SqlState.SYNTAX_ERROR.error(
            "A domain has a type, and may have DEFAULT, NOT NULL and CHECK.");
      }
      Map<String, String> checks =
          new HashMap<>(
              definitions
                  .binder()
                  .domainOf(requireNonNull(create.base().type()))
                  .map(DeclaredType::checks)
                  .orElse(Map.of()));
      for (Ddl.Constraint constraint : create.constraints()) {
        Fragment condition = definitions.standAlone(((Ddl.Check) constraint).condition(), null);
        context
            .newBinder()
            .bindCondition(
                condition.expression(),
                List.of(new Expr.Column(Definitions.DOMAIN_VALUE, base.type())));
        String name = requireNonNullElse(constraint.name(), place.name() + "_check");
        checks.put(checks.containsKey(name) ? name + checks.size() : name, condition.text());
      }
      TypeEntry type =
          new TypeEntry(
              place.requireSchema(),
              place.name(),
              List.of(),
              base.type().toSql(Parser::quoteIfNeeded),
              base.defaultSql(),
              base.required(),
              checks);
      return write(place.revision(), place.state().with(type), "CREATE", type);
    }

    @Override
    public Result visit(TypeDdl.AddLabel add) {
      TypeEntry old = require(add.name());
      if (old.base() != null) {
        throw SqlState.WRONG_OBJECT_TYPE.error(
            "%s is a domain, and has no labels.", old.displayName());
      } else if (add.ifNotExists() && old.labels().contains(add.label())) {
        return Result.count(0);
      }
      List<String> labels = new ArrayList<>(old.labels());
      labels.add(
          add.neighbour() == null
              ? labels.size()
              : positionOf(add.neighbour(), old) + (add.before() ? 0 : 1),
          add.label());
      return replace(branchOf(add.name()), old, withLabels(old.schema(), old.name(), labels));
    }

    private Result replace(Revision branch, TypeEntry old, TypeEntry type) {
      return write(
          branch,
          DeclaredTypes.replacing(old, type, context.transaction().latest(branch).state()),
          "ALTER",
          old);
    }

    @Override
    public Result visit(TypeDdl.RenameLabel rename) {
      TypeEntry old = require(rename.name());
      Revision branch = branchOf(rename.name());
      List<String> labels = new ArrayList<>(old.labels());
      labels.set(positionOf(rename.label(), old), rename.newLabel());
      TypeEntry type = withLabels(old.schema(), old.name(), labels);
      for (TableEntry entry : branch.state().entries(TableEntry.class)) {
        for (int id : DeclaredTypes.fieldsOf(old, entry)) {
          relabel(
              new ResolvedName(context.transaction().latest(branch), entry.schema(), entry.name()),
              id,
              rename,
              type);
        }
      }
      return replace(branch, old, type);
    }

    /** The stored value is the label, so the column is converted. */
    private void relabel(
        ResolvedName place, int fieldId, TypeDdl.RenameLabel rename, TypeEntry type) {
      VersionedTable table = place.loadTable();
      NestedField column = table.schema().findField(fieldId);
      String from = DdlWriter.literal(rename.label());
      String to = DdlWriter.literal(rename.newLabel());
      if (!table.schema().columns().contains(column)
          || table.definition().constraints().stream()
              .anyMatch(
                  rule -> rule.fieldIds().contains(fieldId) && rule.toString().contains(from))) {
        throw SqlState.NOT_SUPPORTED.error(
            "Renaming a label is not supported where %s has it within an array or a struct, or in a check or an index.",
            place);
      }
      Rewrites.settle(table, WritePlans.resources(context));
      table.stopBuffering();
      Optional.ofNullable(table.definition().defaults().get(fieldId))
          .ifPresent(sql -> table.alter().setDefault(column.name(), sql.replace(from, to)));
      String text = "CAST(" + Names.quote(column.name()) + " AS VARCHAR)";
      new TypeChange(context, table, place.revision())
          .rewrite(
              column,
              DataType.VARCHAR.as(DeclaredTypes.subtypeOf(type)),
              Parser.expression(
                  "CASE %s WHEN %s THEN %s ELSE %s END".formatted(text, from, to, text)));
      context
          .transaction()
          .write(
              place.revision(),
              TypeChange.followed(place.requireTable(), table.saveTo(place.state())),
              "ALTER TYPE " + type.displayName());
    }

    @Override
    public Result visit(TypeDdl.RenameType rename) {
      TypeEntry old = require(rename.name());
      ResolvedName place =
          freePlace(new TableName(List.of(old.schema(), rename.newName()), rename.name().at()));
      requireNoDomainOver(old, place.state());
      return replace(place.revision(), old, old.renamed(place.name()));
    }

    private static void requireNoDomainOver(TypeEntry type, CatalogState state) {
      String name = DeclaredTypes.subtypeOf(type).name();
      for (TypeEntry domain : state.entries(TypeEntry.class)) {
        if (domain.base() != null
            && Pattern.compile(Pattern.quote(name) + "(?!\\w)").matcher(domain.base()).find()) {
          throw SqlState.DEPENDENT_OBJECTS.error(
              "The domain %s is made of %s. Drop it first.",
              domain.displayName(), type.displayName());
        }
      }
    }

    @Override
    public Result visit(TypeDdl.DropTypes drop) {
      for (TableName name : drop.names()) {
        if (!drop.ifExists() || context.names().findType(name).isPresent()) {
          TypeEntry type = require(name);
          requireNoDomainOver(type, branchOf(name).state());
          if (drop.cascade()) {
            dropColumns(type, name);
          }
          write(branchOf(name), without(type, branchOf(name).state()), "DROP", type);
        }
      }
      return Result.count(0);
    }

    private void dropColumns(TypeEntry type, TableName name) {
      for (TableEntry entry : branchOf(name).state().entries(TableEntry.class)) {
        List<Integer> ids = DeclaredTypes.fieldsOf(type, entry);
        if (!ids.isEmpty()) {
          List<Alteration> drops =
              branchOf(name).catalog().load(entry).schema().columns().stream()
                  .filter(
                      column ->
                          !Collections.disjoint(
                              ids, TypeUtil.indexById(Types.StructType.of(column)).keySet()))
                  .<Alteration>map(
                      column -> new Alteration.DropColumn(List.of(column.name()), true, true))
                  .toList();
          new AlterTable(
                  new Ddl.AlterTable(
                      new TableName(List.of(entry.schema(), entry.name()), name.at()),
                      false,
                      drops))
              .run(context);
        }
      }
    }
  }
}
