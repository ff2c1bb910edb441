package dev.anabranch.examples.prices;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;

/** The tills read main. A draft is a branch, which may stay open for days. */
public final class PriceList {
  private final DataSource warehouse;

  public PriceList(DataSource warehouse) {
    this.warehouse = warehouse;
  }

  public void add(String name, BigDecimal cost, BigDecimal price) throws SQLException {
    update("INSERT INTO products VALUES (?, ?, ?)", name, cost, price);
  }

  /** The published prices. */
  public List<String> prices() throws SQLException {
    return lines("SELECT name || ' ' || CAST(price AS VARCHAR) FROM products ORDER BY name");
  }

  /** Sets a price in a draft, which is begun if it is new. Says whether the product exists. */
  public boolean propose(String draft, String name, BigDecimal price) throws SQLException {
    update("CREATE BRANCH IF NOT EXISTS ?", draft);
    return update("UPDATE products AT BRANCH ? SET price = ? WHERE name = ?", draft, price, name)
        > 0;
  }

  /** What the draft has changed since it was begun. */
  public List<String> review(String draft) throws SQLException {
    return lines(
        """
        SELECT concat(to_name, ' ', from_price, ' -> ', to_price)
        FROM TABLE(table_diff('products', merge_base('main', ?), ?))
        ORDER BY to_name""",
        draft,
        draft);
  }

  /**
   * Publishes all of a draft or none of it.
   *
   * @throws SQLException in state VC001 if main has since changed one of its prices, and VC002 if a
   *     product would sell at a loss
   */
  public void publish(String draft) throws SQLException {
    update("MERGE BRANCH ? INTO main", draft);
    update("DROP BRANCH ?", draft);
  }

  private int update(String sql, Object... values) throws SQLException {
    try (Connection connection = warehouse.getConnection();
        PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, values);
      return statement.executeUpdate();
    }
  }

  private List<String> lines(String query, Object... values) throws SQLException {
    try (Connection connection = warehouse.getConnection();
        PreparedStatement statement = connection.prepareStatement(query)) {
      bind(statement, values);
      List<String> lines = new ArrayList<>();
      for (ResultSet rows = statement.executeQuery(); rows.next(); ) {
        lines.add(rows.getString(1));
      }
      return lines;
    }
  }

  private static void bind(PreparedStatement statement, Object... values) throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
  }
}
