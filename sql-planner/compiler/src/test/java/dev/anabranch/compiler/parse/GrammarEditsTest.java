package dev.anabranch.compiler.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import fmpp.Engine;
import fmpp.tdd.Interpreter;
import freemarker.core.StopException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.calcite.sql.SqlNode;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Assembles our grammar over altered copies of Calcite's, as an upgrade of Calcite might bring. */
class GrammarEditsTest {
  private static final Path CODEGEN = Path.of("src/main/codegen").toAbsolutePath();
  private static final Logger FREEMARKER_LOG = Logger.getLogger("freemarker");

  @TempDir private Path folder;

  @BeforeAll
  static void silenceExpectedErrors() {
    FREEMARKER_LOG.setLevel(Level.OFF);
  }

  static List<Arguments> alterations() {
    return List.of(
        arguments("hints as comments", "found 0", "HINT_BEG:", "HINT_START:"),
        arguments(
            "alias of a join",
            "found 10",
            "checkNotJoin(tableRef);",
            "checkNotJoin(tableRef);".repeat(2)),
        arguments("chains of set operations", "found 0", "addWith(withList, ", "addWith(items, "),
        arguments("override CaseExpression", "found 0", "CaseExpression()", "CaseOperator()"),
        arguments("override JoinType", "found 0", "SqlLiteral JoinType()", "SqlLiteral JoinKind()"),
        arguments(
            "override SqlStmt",
            "end of the production",
            "return stmt;\n    }\n}",
            "return stmt; } }"),
        arguments("Truncate", "of that name too", "SqlNode SqlDelete() :", "SqlNode Truncate() :"),
        arguments("list of keywords", "found 0", "< YEARS: \"YEARS\" >", "<YEARS: \"YEARS\">"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("alterations")
  void anEditThatNoLongerFitsStopsTheBuild(String edit, String problem, String from, String to)
      throws IOException {
    String stock = calciteFile("templates/Parser.jj");
    assertThat(stock.contains(from)).as("Calcite's grammar has %s", from).isTrue();

    assertThatThrownBy(() -> assemble(stock.replace(from, to)))
        .rootCause()
        .isInstanceOf(StopException.class)
        .hasMessageContainingAll("The grammar edit '" + edit + "'", problem);
  }

  private void assemble(String stock) throws Exception {
    Path calcite = Files.createDirectory(folder.resolve("calcite"));
    Files.writeString(calcite.resolve("Parser.jj"), stock);
    Engine engine = new Engine(Engine.VERSION_0_9_15);
    engine.setSourceEncoding(UTF_8.name());
    engine.setSourceRoot(CODEGEN.resolve("templates").toFile());
    engine.setOutputRoot(folder.resolve("grammar").toFile());
    engine.addFreemarkerLink("includes", CODEGEN.resolve("includes").toFile());
    engine.addFreemarkerLink("calcite", calcite.toFile());
    engine.addData("default", Interpreter.evalAsHash(calciteFile("default_config.fmpp")));
    engine.process(new File[] {engine.getSourceRoot()});
  }

  private static String calciteFile(String name) throws IOException {
    try (InputStream file = SqlNode.class.getResourceAsStream("/codegen/" + name)) {
      return new String(file.readAllBytes(), UTF_8);
    }
  }
}
