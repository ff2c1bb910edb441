package dev.anabranch.compiler.syntax.parsed;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * An expression or the word {@code DEFAULT}, for {@code Binder} or {@code PlanBuilder} to
 * translate. Only the compiler reads its node.
 */
public record ParsedExpression(SqlNode node) {
  public static final ParsedExpression TRUE =
      new ParsedExpression(SqlLiteral.createBoolean(true, SqlParserPos.ZERO));

  private static final Set<SqlKind> EQUALITIES =
      EnumSet.of(SqlKind.EQUALS, SqlKind.IS_NOT_DISTINCT_FROM, SqlKind.IN);

  public boolean hasSubquery() {
    return contains(node, SqlKind.QUERY);
  }

  public boolean hasParameter() {
    return contains(node, EnumSet.of(SqlKind.DYNAMIC_PARAM));
  }

  public boolean isDefault() {
    return node.getKind() == SqlKind.DEFAULT;
  }

  /** The names of columns that it mentions, as they are written, in subqueries too. */
  public List<List<String>> names() {
    List<List<String>> names = new ArrayList<>();
    forEach(node, part -> addName(part, names));
    return names;
  }

  /** Those of its {@link #names} that it tests for equality. */
  public List<List<String>> equatedNames() {
    List<List<String>> names = new ArrayList<>();
    forEach(
        node,
        part -> {
          if (part.isA(EQUALITIES)) {
            ((SqlCall) part).getOperandList().forEach(side -> addName(side, names));
          }
        });
    return names;
  }

  private static void addName(SqlNode node, List<List<String>> names) {
    if (node instanceof SqlIdentifier name) {
      names.add(name.names);
    } else if (node.getKind() == SqlKind.ROW) {
      ((SqlCall) node).getOperandList().forEach(part -> addName(part, names));
    }
  }

  /** Visits every node of the tree. */
  public static void forEach(@Nullable SqlNode node, Consumer<SqlNode> visitor) {
    if (node != null) {
      visitor.accept(node);
      partsOf(node).forEach(part -> forEach(part, visitor));
    }
  }

  /** Its name, if it is a lone column. */
  public Optional<String> asColumn() {
    return node instanceof SqlIdentifier name && name.isSimple()
        ? Optional.of(name.getSimple())
        : Optional.empty();
  }

  /** Its index, if it is a lone {@code ?}. */
  public OptionalInt asParameter() {
    return node instanceof SqlDynamicParam parameter
        ? OptionalInt.of(parameter.getIndex())
        : OptionalInt.empty();
  }

  private static boolean contains(@Nullable SqlNode node, Set<SqlKind> kinds) {
    return node != null
        && (node.isA(kinds) || partsOf(node).stream().anyMatch(part -> contains(part, kinds)));
  }

  private static List<? extends @Nullable SqlNode> partsOf(SqlNode node) {
    return node instanceof SqlCall call
        ? call.getOperandList()
        : node instanceof SqlNodeList list ? list : List.of();
  }
}
