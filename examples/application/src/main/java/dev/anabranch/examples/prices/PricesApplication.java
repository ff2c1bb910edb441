package dev.anabranch.examples.prices;

import java.math.BigDecimal;
import java.util.List;
import org.springframework.boot.DefaultApplicationArguments;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.dao.DataAccessException;

/** The price list on the command line. */
@SpringBootApplication
public class PricesApplication {
  private static final String USAGE =
      """
      Give one of:
        add ARTICLE COST PRICE
        prices
        propose DRAFT ARTICLE PRICE
        preview DRAFT
        publish DRAFT""";

  public static void main(String[] arguments) {
    try {
      run(arguments).forEach(System.out::println);
    } catch (DataAccessException | IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }

  static List<String> run(String... arguments) {
    List<String> words = new DefaultApplicationArguments(arguments).getNonOptionArgs();
    try (ConfigurableApplicationContext context =
        SpringApplication.run(PricesApplication.class, arguments)) {
      PriceList list = context.getBean(PriceList.class);
      return switch (words.isEmpty() ? "" : words.get(0) + "/" + (words.size() - 1)) {
        case "add/3" -> {
          list.add(words.get(1), new BigDecimal(words.get(2)), new BigDecimal(words.get(3)));
          yield list.prices();
        }
        case "prices/0" -> list.prices();
        case "propose/3" -> {
          list.propose(words.get(1), words.get(2), new BigDecimal(words.get(3)));
          yield list.preview(words.get(1));
        }
        case "preview/1" -> list.preview(words.get(1));
        case "publish/1" -> {
          context.getBean(Drafts.class).publish(words.get(1));
          yield list.prices();
        }
        default -> throw new IllegalArgumentException(USAGE);
      };
    }
  }
}
