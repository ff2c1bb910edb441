package dev.anabranch.sqllogic.packaging;

import static dev.anabranch.sqllogic.packaging.Checks.fails;
import static dev.anabranch.sqllogic.packaging.Checks.rows;
import static dev.anabranch.sqllogic.packaging.Checks.same;
import static java.sql.DriverManager.getConnection;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;

/** Makes a new user's mistakes. It prints nothing unless an error fails to help. */
public final class Mistakes {
  private static final String MOVES = "SELECT count(*) AS moves FROM sys.reflog";

  private Mistakes() {}

  /** Takes the URL of an empty warehouse on S3. */
  public static void main(String[] arguments) throws Exception {
    JvmState before = JvmState.now();
    String url = arguments[0];
    fails(() -> getConnection("jdbc:anabranch:"), "08001", "names no warehouse");
    fails(() -> getConnection("jdbc:anabranch:s3:/lake"), "08001", "s3://bucket/prefix");
    fails(() -> getConnection(url.replace("s3://", "s3://no-")), "08001", "no-lake", "Create it");
    fails(
        () -> getConnection(url.replace("s3.secret-access-key=", "s3.secret-access-key=wrong-")),
        "28000",
        "s3.secret-access-key");

    Path papers = Files.createDirectory(Path.of("papers"));
    Files.writeString(papers.resolve("thesis.txt"), "mine");
    fails(() -> getConnection("jdbc:anabranch:./papers"), "08001", "thesis.txt", "a new folder");
    same(List.of(papers.toFile().list()), List.of("thesis.txt"));

    try (Connection connection = getConnection(url);
        Statement sql = connection.createStatement()) {
      sql.execute("CREATE TABLE birds (name VARCHAR); CREATE BRANCH april");
      List<String> moves = rows(sql.executeQuery(MOVES), "moves");
      fails(() -> getConnection(url + "&branch=arpil"), "42704", "arpil", "april");
      fails(
          () -> sql.execute("INSERT INTO birds AT BRANCH arpil VALUES ('ibis')"), "42704", "april");
      fails(() -> sql.execute("SELECT nmae FROM birds"), "42703", "nmae", "name");
      fails(
          () -> sql.execute("DROP TABLE birds; SELEKT 1"), "42601", "line 1, column 19", "SELECT");
      same(rows(sql.executeQuery(MOVES), "moves"), moves);
    }
    before.checkUnchanged();
  }
}
