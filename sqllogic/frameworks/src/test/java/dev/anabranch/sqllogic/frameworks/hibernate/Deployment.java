package dev.anabranch.sqllogic.frameworks.hibernate;

import com.zaxxer.hikari.HikariDataSource;
import dev.anabranch.sqllogic.frameworks.PostgresServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** What a scenario runs on. Each must give the answer that PostgreSQL gives. */
enum Deployment {
  POSTGRESQL,
  ANABRANCH,
  /** Anabranch, with the application still naming PostgreSQL's dialect. */
  NAMED_DIALECT;

  String newDatabase(Path folder) throws Exception {
    return this == POSTGRESQL
        ? PostgresServer.newDatabase()
        : "jdbc:anabranch:" + Files.createTempDirectory(folder, "lake");
  }

  RunningFactory start(String url, String ddlAuto, Class<?>... entities) {
    Map<String, Object> settings = new HashMap<>(Map.of("hibernate.hbm2ddl.auto", ddlAuto));
    if (this != ANABRANCH) {
      settings.put("hibernate.dialect", "org.hibernate.dialect.PostgreSQLDialect");
    }
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(url);
    return RunningFactory.start(pool, settings, entities);
  }
}
