package dev.anabranch.sqllogic.migrations;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import liquibase.Liquibase;
import org.flywaydb.core.Flyway;

/** Either tool, running one migration for each statement of a list. */
enum Migrator {
  FLYWAY {
    @Override
    void write(Path folder, List<String> statements) throws IOException {
      Files.createDirectories(folder);
      for (int i = 0; i < statements.size(); i++) {
        Files.writeString(folder.resolve("V" + (i + 1) + "__step.sql"), statements.get(i));
      }
    }

    @Override
    void migrate(String url, Path folder) {
      Flyway.configure()
          .dataSource(url, null, null)
          .locations("filesystem:" + folder)
          .schemas("history", "public")
          .load()
          .migrate();
    }
  },

  LIQUIBASE {
    @Override
    void write(Path folder, List<String> statements) throws IOException {
      StringBuilder log = new StringBuilder("--liquibase formatted sql\n");
      for (int i = 0; i < statements.size(); i++) {
        log.append("--changeset ana:%d\n%s;\n".formatted(i, statements.get(i)));
      }
      Files.writeString(Files.createDirectories(folder).resolve("steps.sql"), log);
    }

    @Override
    void migrate(String url, Path folder) throws Exception {
      try (Liquibase liquibase = LiquibaseRun.open(url, folder, "steps.sql")) {
        liquibase.update("");
      }
    }
  };

  abstract void write(Path folder, List<String> statements) throws IOException;

  abstract void migrate(String url, Path folder) throws Exception;

  /**
   * Takes the tool, the URL and the folder. It warms up, says so, and starts when its input ends.
   */
  public static void main(String[] arguments) throws Exception {
    Migrator tool = valueOf(arguments[0]);
    Path folder = Path.of(arguments[2]);
    Path warmUp = folder.resolveSibling("warm-up-" + ProcessHandle.current().pid());
    tool.write(warmUp, List.of("SELECT 1"));
    tool.migrate("jdbc:anabranch:mem:warm-up", warmUp);
    Files.createFile(warmUp.resolve("ready"));
    System.in.readAllBytes();
    tool.migrate(arguments[1], folder);
  }
}
