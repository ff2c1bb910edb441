package dev.anabranch.sqllogic.migrations;

import java.nio.file.Files;
import java.nio.file.Path;
import liquibase.Liquibase;
import liquibase.database.Database;
import liquibase.database.DatabaseFactory;
import liquibase.resource.ClassLoaderResourceAccessor;
import liquibase.resource.CompositeResourceAccessor;
import liquibase.resource.DirectoryResourceAccessor;

/** Starts Liquibase from a URL alone. */
final class LiquibaseRun {
  private LiquibaseRun() {}

  static Database database(String url) throws Exception {
    return DatabaseFactory.getInstance()
        .openDatabase(url, null, null, null, new ClassLoaderResourceAccessor());
  }

  /** The change log is in the folder or on the class path. */
  static Liquibase open(String url, Path folder, String changeLog) throws Exception {
    return new Liquibase(
        changeLog,
        new CompositeResourceAccessor(
            new DirectoryResourceAccessor(Files.createDirectories(folder)),
            new ClassLoaderResourceAccessor()),
        database(url));
  }
}
