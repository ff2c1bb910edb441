package dev.anabranch.sqllogic.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sqlline.SqlLine;

class SqllineIT extends Shop {
  @TempDir Path folder;

  private String run(String script) throws IOException {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    SqlLine sqlline = new SqlLine();
    sqlline.setOutputStream(printed);
    sqlline.setErrorStream(printed);
    String[] arguments = {
      "-u",
      url,
      "-n",
      "ana",
      "-p",
      "",
      "--outputformat=csv",
      "--historyfile=" + folder.resolve("history"),
      "--run=" + Files.writeString(folder.resolve("script.sql"), script)
    };
    SqlLine.Status status = sqlline.begin(arguments, InputStream.nullInputStream(), false);
    String output = printed.toString(UTF_8);
    assertThat(status)
        .as(output.substring(Math.max(0, output.length() - 1000)))
        .isEqualTo(SqlLine.Status.OK);
    return output;
  }

  @Test
  void itBrowsesAndMerges() throws IOException {
    assertThat(
            run(
                """
                !dbinfo
                !tables
                !columns products
                !primarykeys products
                !importedkeys orders
                !indexes products
                !typeinfo
                !metadata getCatalogs
                !autocommit off
                INSERT INTO products (name, price) VALUES ('cup', 6);
                !rollback
                !autocommit on
                MERGE BRANCH sale;
                SELECT count(*), sum(price) FROM products;
                SELECT authorName FROM sys.log LIMIT 1;
                """))
        .contains(
            "'lake','public','cheap','VIEW'",
            "'products','price','3','DECIMAL','8'",
            "'lake','public','products','id','lake','public','orders','product'",
            "'lake@sale'",
            "'2','22.50'",
            "'ana'")
        .doesNotContain("Error", "Exception", "not supported");
  }
}
