package dev.anabranch.compiler.parse;

import dev.anabranch.compiler.parse.query.TableOperator;
import dev.anabranch.compiler.syntax.parsed.ParsedExpression;
import dev.anabranch.storage.type.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWithItem;

/** The names of tables in a query that give no schema. */
public final class BareNames {
  private final List<SqlIdentifier> tables = new ArrayList<>();
  private final Set<String> commonTables = new HashSet<>();

  private BareNames() {}

  /** The query, with a schema before each such name for which {@code schemaOf} gives one. */
  public static String qualified(String query, Function<String, Optional<String>> schemaOf) {
    BareNames names = new BareNames();
    ParsedExpression.forEach(Parser.query(query).node(), names::note);
    SourceText source = new SourceText(query);
    TreeMap<Integer, String> schemas = new TreeMap<>();
    for (SqlIdentifier table : names.tables) {
      if (!names.commonTables.contains(Names.fold(table.getSimple()))) {
        schemaOf
            .apply(table.getSimple())
            .ifPresent(schema -> schemas.put(source.startOf(table.getParserPosition()), schema));
      }
    }
    StringBuilder text = new StringBuilder(query);
    schemas
        .descendingMap()
        .forEach((place, schema) -> text.insert(place, Parser.quoteIfNeeded(schema) + "."));
    return text.toString();
  }

  private void note(SqlNode node) {
    if (node instanceof SqlSelect select && select.getFrom() != null) {
      from(select.getFrom());
    } else if (node instanceof SqlWithItem item) {
      commonTables.add(Names.fold(item.name.getSimple()));
    }
  }

  private void from(SqlNode item) {
    if (item instanceof SqlJoin join) {
      from(join.getLeft());
      from(join.getRight());
    } else if (AtOperator.tableOf(item) instanceof SqlIdentifier name) {
      if (name.isSimple()) {
        tables.add(name);
      }
    } else if (item.isA(Set.of(SqlKind.AS, SqlKind.LATERAL, SqlKind.TABLE_REF))
        || TableOperator.find(item) != null) {
      from(((SqlCall) item).operand(0));
    }
  }
}
