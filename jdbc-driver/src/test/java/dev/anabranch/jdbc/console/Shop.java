package dev.anabranch.jdbc.console;

import dev.anabranch.storage.config.Settings;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;

/** A small warehouse with a history worth looking at. */
public record Shop(String location) {
  public Shop open() throws SQLException {
    run(
        "ada",
        """
        CREATE TABLE products (id INT PRIMARY KEY, name VARCHAR, origin VARCHAR, price DECIMAL(6,2), stock INT);
        CREATE TABLE orders (id INT PRIMARY KEY, product INT, cups INT, day DATE);
        BEGIN;
        INSERT INTO products VALUES (1, 'Sencha', 'Japan', 8.5, 120), (2, 'Assam', 'India', 6.2, 340),
          (3, 'Longjing', 'China', 14, 45), (4, 'Rooibos', NULL, 5.4, 200), (5, 'Earl Grey', 'Blend', 5.9, 0);
        INSERT INTO orders SELECT n, n % 4 + 1, n % 3 + 1, DATE '2025-03-01' FROM generate_series(1, 120) g(n);
        COMMIT MESSAGE 'Load the catalogue';
        CREATE CHECK priced AS SELECT * FROM products WHERE price <= 0;
        CREATE TAG v1.0; CREATE BRANCH spring-range; CREATE BRANCH load/day-2""");
    run(
        "grace",
        """
        USE BRANCH spring-range; BEGIN;
        UPDATE products SET price = 9.1 WHERE id = 1;
        UPDATE products SET origin = 'South Africa', stock = 260 WHERE id = 4;
        DELETE FROM products WHERE id = 5;
        INSERT INTO products VALUES (6, 'Darjeeling first flush', 'India', 18.5, 30);
        CREATE VIEW low_stock AS SELECT name, stock FROM products WHERE stock < 50;
        COMMIT MESSAGE 'Prepare the spring range'""");
    run(
        "loader",
        """
        USE BRANCH load/day-2; BEGIN;
        INSERT INTO orders VALUES (121, 2, 1, DATE '2025-03-02'), (122, 3, 2, DATE '2025-03-02');
        COMMIT MESSAGE 'Load the orders of 2 March';
        USE BRANCH main; BEGIN; UPDATE products SET stock = 310 WHERE id = 2; COMMIT MESSAGE 'Count the stock';
        MERGE BRANCH load/day-2; CREATE BRANCH discounts""");
    run(
        "ada",
        """
        MERGE BRANCH spring-range; CREATE TAG v1.1;
        USE BRANCH discounts; BEGIN;
        UPDATE products SET price = price - 1 WHERE id IN (1, 2, 5);
        UPDATE products SET stock = 90 WHERE id = 1;
        UPDATE products SET price = 0 WHERE id = 3;
        COMMIT MESSAGE 'Try lower prices'""");
    return this;
  }

  public void run(String user, String sql) throws SQLException {
    try (Connection connection =
            DriverManager.getConnection("jdbc:anabranch:" + location, user, "");
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  Settings readOnly() {
    return new Settings(location, Map.of("read_only", "true"));
  }
}
