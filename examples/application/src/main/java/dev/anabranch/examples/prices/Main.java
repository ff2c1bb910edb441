package dev.anabranch.examples.prices;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.anabranch.jdbc.AnabranchDataSource;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import javax.sql.DataSource;

/** The price list on the command line. */
public final class Main {
  private static final String USAGE =
      """
      Give a JDBC URL, such as jdbc:anabranch:./shop, and one of:
        add PRODUCT COST PRICE
        prices
        propose DRAFT PRODUCT PRICE
        review DRAFT
        publish DRAFT""";

  private Main() {}

  public static void main(String[] arguments) throws IOException {
    try {
      run(arguments).forEach(System.out::println);
    } catch (SQLException | IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }

  static List<String> run(String... words) throws IOException, SQLException {
    if (words.length < 2) {
      throw new IllegalArgumentException(USAGE);
    }
    DataSource warehouse = new AnabranchDataSource(words[0]);
    createSchema(warehouse);
    PriceList list = new PriceList(warehouse);
    return switch (words[1] + "/" + (words.length - 2)) {
      case "add/3" -> {
        list.add(words[2], new BigDecimal(words[3]), new BigDecimal(words[4]));
        yield list.prices();
      }
      case "prices/0" -> list.prices();
      case "propose/3" -> {
        if (!list.propose(words[2], words[3], new BigDecimal(words[4]))) {
          throw new IllegalArgumentException("The draft has no product " + words[3] + ".");
        }
        yield list.review(words[2]);
      }
      case "review/1" -> list.review(words[2]);
      case "publish/1" -> {
        list.publish(words[2]);
        yield list.prices();
      }
      default -> throw new IllegalArgumentException(USAGE);
    };
  }

  /** Where the schema is already as the script has it, this makes no commit. */
  private static void createSchema(DataSource warehouse) throws IOException, SQLException {
    try (InputStream script = requireNonNull(Main.class.getResourceAsStream("/schema.sql"));
        Connection connection = warehouse.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(new String(script.readAllBytes(), UTF_8));
    }
  }
}
