package dev.anabranch.compiler.parse.query;

import dev.anabranch.storage.error.SqlState;
import dev.anabranch.storage.type.Names;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** {@code FROM 'file.csv'}: a call of the function that the name's extension asks for. */
public final class FileTable {
  private FileTable() {}

  public static SqlNode of(String path, SqlParserPos position) {
    String name = Names.fold(path).replaceFirst("\\.gz$", "");
    String function =
        switch (name.substring(name.lastIndexOf('.') + 1)) {
          case "csv", "tsv" -> "read_csv";
          case "json", "jsonl", "ndjson" -> "read_json";
          case "parquet" -> "read_parquet";
          case "arrow", "arrows", "feather", "ipc" -> "read_arrow";
          default ->
              throw SqlState.SYNTAX_ERROR.error(
                  "A text in FROM must name a .csv, .json, .parquet or .arrow file. Read others with read_csv, read_json, read_parquet or read_arrow. A table's name goes in double quotes.");
        };
    return SqlStdOperatorTable.COLLECTION_TABLE.createCall(
        position, SqlCalls.function(function, SqlLiteral.createCharString(path, position)));
  }
}
