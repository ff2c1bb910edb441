package dev.anabranch.sqllogic.loading;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class MysqlExampleTest {
  @Test
  void goodRowsReachMainAndBadOnesStayOnTheBranch() throws Exception {
    String script = Files.readString(Path.of("../examples/mysql/publish.sql"));
    try (Mysql mysql = new Mysql()) {
      mysql.root.run(Files.readString(Path.of("../examples/mysql/shop.sql")).strip().split(";"));
      Map<String, String> properties = new HashMap<>();
      mysql
          .properties()
          .forEach((name, value) -> properties.put(name.replace(".src.", ".shop."), value));
      try (Database lake = Database.open(Database.newWarehouse(), properties)) {
        lake.run(script);
        assertThat(lake.value("SELECT count(*), sum(total) FROM shop.orders"))
            .isEqualTo("2 | 61.50");

        mysql.root.run("INSERT INTO orders VALUES (3, 99, 10.00)");
        lake.refuses(script, "VC002", "orders_have_customers");
        assertThat(lake.value("SELECT count(*) FROM shop.orders AT BRANCH incoming"))
            .isEqualTo("3");

        mysql.root.run("INSERT INTO customers VALUES (99, 'Noor')");
        lake.run(script);
        assertThat(lake.value("SELECT count(*), sum(total) FROM shop.orders"))
            .isEqualTo("3 | 71.50");
      }
    }
  }
}
