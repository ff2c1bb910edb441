package dev.anabranch.compiler.parse;

import dev.anabranch.compiler.syntax.parsed.ParsedExpression;
import dev.anabranch.storage.type.Names;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCollectionTypeNameSpec;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlTypeNameSpec;
import org.apache.calcite.sql.SqlUserDefinedTypeNameSpec;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Makes the text of a default, a check or an index depend on nothing but its table's columns. */
public final class StoredExpressions {
  private record Edit(int end, String text) {}

  private StoredExpressions() {}

  /**
   * The text without the table's name before its columns, and with plain types in place of enums
   * and domains.
   *
   * @param table empty if a column has the table's name
   * @param plainType the text of the type that a name stands for, if it is not built in
   */
  public static String standAlone(
      String sql, String table, Function<List<String>, Optional<String>> plainType) {
    SourceText source = new SourceText(sql);
    TreeMap<Integer, Edit> edits = new TreeMap<>();
    ParsedExpression.forEach(
        Parser.expression(sql).node(),
        node -> {
          if (node instanceof SqlIdentifier name
              && name.names.size() > 1
              && Names.same(name.names.get(0), table)) {
            edits.put(
                source.startOf(name.getComponentParserPosition(0)),
                new Edit(source.startOf(name.getComponentParserPosition(1)), ""));
          } else if (node instanceof SqlDataTypeSpec type
              && elementOf(type.getTypeNameSpec()) instanceof SqlUserDefinedTypeNameSpec named) {
            SqlParserPos place = named.getTypeName().getParserPosition();
            plainType
                .apply(named.getTypeName().names)
                .ifPresent(
                    plain ->
                        edits.put(source.startOf(place), new Edit(source.endOf(place), plain)));
          }
        });
    StringBuilder text = new StringBuilder(sql);
    edits.descendingMap().forEach((start, edit) -> text.replace(start, edit.end(), edit.text()));
    return text.toString();
  }

  private static SqlTypeNameSpec elementOf(SqlTypeNameSpec type) {
    return type instanceof SqlCollectionTypeNameSpec list
        ? elementOf(list.getElementTypeName())
        : type;
  }
}
